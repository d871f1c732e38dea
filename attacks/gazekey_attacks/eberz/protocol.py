"""The paper's Table 2: four tasks in changing light, once with each kind of calibration."""

import itertools
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Literal

import numpy as np

from gazekey.common.errors import BadInputError
from gazekey.continuous.eberz2019.features import Observation, observe
from gazekey.continuous.eberz2019.light import LightResponse, fit_light_response
from gazekey.recordings.cuts import cut
from gazekey_attacks.planning.participants import Participants
from gazekey_attacks.planning.plan import Eberz
from gazekey_eval.measures.eberz_analyses import Experiment
from gazekey_sim.lighting import Lighting, Schedule
from gazekey_sim.world import Stint

SESSIONS: dict[str, Literal["user", "generic"]] = {"calibrated": "user", "uncalibrated": "generic"}
TASKS = ("reading", "browsing", "slideshow")
FIRST_SLIDESHOW_SHARE = 0.6  # 180 s to the other tasks' 300
# The paper gives no lux: a dimmed ceiling light, and a desk lamp turned from off to full.
ROOM_LUX, LAMP_LUX = 40.0, 150.0
SWITCH_SECONDS = 0.01


@dataclass(frozen=True)
class _Training(Observation):
    """With light slopes from other tasks, as in the paper's section 4.3. None leaves the pupil raw."""

    response: LightResponse | None = None

    def light_response(self) -> LightResponse | None:
        return self.response


def measure(cast: Participants, people: int, size: Eberz, session: str) -> dict[str, Any]:
    """EERs by "training task/test task/treatment". Only the calibrated session crosses tasks."""
    seen = {str(person): _sit(cast, person, size.task_seconds, session) for person in range(people)}
    responses = {(person, task): _response(own, task) for person, own in seen.items() for task in TASKS}
    pairs = itertools.product(TASKS, TASKS) if session == "calibrated" else zip(TASKS, TASKS, strict=True)
    rates = {}
    for source, target in pairs:
        split = {person: _split(own[source], own[target]) for person, own in seen.items()}
        probes = {person: probe for person, (_, probe) in split.items()}
        for treatment in ("raw", "corrected", "mapped")[: 2 if source == target else 3]:
            trainings = {
                person: _Training(
                    **{field.name: getattr(training, field.name) for field in fields(Observation)},
                    response=None if treatment == "raw" else responses[person, source],
                )
                for person, (training, _) in split.items()
            }
            result = Experiment(trainings, probes, treatment == "mapped").result(size.window_fixations)
            if result is None:
                raise BadInputError("eberz2019.task_seconds is too short for windows of window_fixations.")
            rates[f"{source}/{target}/{treatment}"] = asdict(result)
    return rates


def _sit(cast: Participants, person: int, seconds: float, session: str) -> dict[str, Observation]:
    """The sessions are two sittings of one day."""
    sitting, opening = [*SESSIONS].index(session), FIRST_SLIDESHOW_SHARE * seconds
    starts = {task: opening + number * seconds for number, task in enumerate(TASKS)}
    ramps = [((start, 0.0), (start + seconds - SWITCH_SECONDS, LAMP_LUX)) for start in starts.values()]
    lighting = Lighting(
        ROOM_LUX,
        lamp_lux=Schedule(tuple(itertools.chain(*ramps)), ramp=True),
        backlight=Schedule(((0, 0.2), (opening, 1)), ramp=True),  # stands for slides sorted by brightness
    )
    traits = cast.traits(person, sitting=sitting)
    stints = [Stint(traits, "slideshow", opening), *(Stint(traits, task, seconds) for task in TASKS)]
    tracker = replace(cast.tracker, calibration=SESSIONS[session])
    whole = cast.track(stints, person, [sitting], lighting, tracker)
    parts = {task: cut(whole, start, start + seconds) for task, start in starts.items()}
    return {task: observe(part) for task, part in (parts | {"opening": cut(whole, 0, opening)}).items()}


def _response(own: dict[str, Observation], task: str) -> LightResponse | None:
    """The screen's slope comes from the first slideshow, and the lamp's from reading or browsing."""
    parts = [own["opening"], own["reading" if task == "slideshow" else task]]
    pupils = [part.pupil for part in parts if part.pupil is not None]
    lights = [part.light for part in parts if part.light is not None]
    if len(pupils) < len(parts) or len(lights) < len(parts):
        raise BadInputError("eberz2019 needs a tracker that records the pupil and the light.")
    return fit_light_response(np.concatenate(pupils), np.concatenate(lights))


def _split(source: Observation, target: Observation) -> tuple[Observation, Observation]:
    """Within a task its first half trains. Across tasks, all of one trains and all of the other tests."""
    if source is not target:
        return source, target
    first = np.arange(len(source)) < len(source) / 2
    return source.take(first), source.take(~first)
