"""One person's part in `cohort`'s evaluations."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gazekey.auth.look import Look
from gazekey.auth.policy import LEVELS
from gazekey.common.errors import GazekeyError
from gazekey.common.outcome import Outcome
from gazekey.common.stimulus import Area
from gazekey.models.catalogue import default_folder
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey.watch.actions import CheckFace, CheckLight
from gazekey.watch.loop import TICK_SECONDS
from gazekey.watch.proofs import FORGIVENESS, LIGHT_EVIDENCE, VEIL_OPACITIES
from gazekey.watch.results import LightSeen
from gazekey_sim.actors import genuine
from gazekey_sim.faces.model import shipped_model
from gazekey_sim.people.at_work import SCRIPTED_SECONDS
from gazekey_sim.trials.desk import Desk, Worker, work
from gazekey_sim.trials.signal_desk import SCRIPT, Measured, SignalWorker
from gazekey_sim.trials.watch import VirtualWatch
from gazekey_sim.video.conditions import CONDITIONS
from gazekey_sim.visit import Visit

SITTING_SECONDS = 300  # then a new seat and new light
ENROLMENT_TRIES = 3
SETTLING_SECONDS = 3.0  # before a veil that is only measured
GIVE_UP_SECONDS = 120


class Day(NamedTuple):
    look: Look
    counts: Counter[str]
    measured: Measured
    seconds_to_lock: dict[str, list[float]]


class Plan(NamedTuple):
    seed: int
    security: str
    condition: str
    signal_hours: float


@functools.cache
def _networks() -> Networks:
    return Networks(default_folder())


def _enrol(person: int, seed: int, area: Area) -> tuple[Look | None, Outcome]:
    return Visit(genuine, person, [seed, 0, 3], area=area).enrol(Observer(_networks()))


def first_attempt(person: int, seed: int, area: Area) -> Outcome:
    """The login's outcome, or the enrolment's if that failed."""
    look, outcome = _enrol(person, seed, area)
    return (
        Visit(genuine, person, [seed, 1, 3], area=area).log_in(Observer(_networks()), look)
        if look
        else outcome
    )


def watched_day(person: int, plan: Plan, hours: float, veils: int, takeovers: int) -> Day:
    """On video: the owner's work, the light check in further sittings, and strangers."""
    condition = CONDITIONS[plan.condition].at_enrolment
    visits = (
        Visit(genuine, person, [plan.seed, 0, 3 + n], condition=condition) for n in range(ENROLMENT_TRIES)
    )
    if not (look := next(filter(None, (visit.enrol(Observer(_networks()))[0] for visit in visits)), None)):
        raise GazekeyError(f"Person {person} could not enrol.")
    desk, counts, measured = _desk(person, look, plan, stream=4), Counter[str](), Measured()
    for seconds in _sittings(hours):
        worker = Worker(desk, person)
        counts += work(VirtualWatch(desk.policy, camera=True), worker, seconds)
        measured.add(worker.frames)
    if plan.signal_hours:
        measured.add_scripted(_scripted(desk).frames)
    measured.veils = [_veils(desk) for _ in range(veils)]
    faces = len(shipped_model().roster)
    strangers = (other for other in itertools.count(person + 100) if (other - person) % faces)
    seconds_to_lock = {
        kind: [_takeover(desk, next(strangers), answers=kind == "answer") for _ in range(takeovers)]
        for kind in ("ignore", "answer")
    }
    return Day(look, counts, measured, seconds_to_lock)


def signal_hours(person: int, plan: Plan, looks: Mapping[int, Look], measured: Measured) -> Counter[str]:
    desk, counts = _desk(person, looks[person], plan, stream=5), Counter[str]()
    for seconds in _sittings(plan.signal_hours):
        counts += work(VirtualWatch(desk.policy, camera=True), SignalWorker(desk, measured), seconds)
    return counts


def _desk(person: int, look: Look, plan: Plan, stream: int) -> Desk:
    rng = np.random.default_rng([person, plan.seed, stream])
    return Desk(_networks(), person, look, LEVELS[plan.security], CONDITIONS[plan.condition], rng)


def _sittings(hours: float) -> list[float]:
    count = math.ceil(round(hours * 3600 / SITTING_SECONDS, 3))
    return [hours * 3600 / count for _ in range(count)]


def _scripted(desk: Desk) -> Worker:
    """Without the loop, whose light checks would hide whole spells."""
    worker = Worker(desk, desk.owner, script=SCRIPT)
    for number in range(round((1 + len(SCRIPT)) * SCRIPTED_SECONDS / TICK_SECONDS)):
        worker.use_camera(number * TICK_SECONDS, CheckFace(identify=number % 4 == 2, eyes=True, relief=True))
    return worker


def _veils(desk: Desk) -> list[float | None]:
    """Each one's evidence, in one sitting. Those after one that suffices alone are not drawn."""
    camera, now, found = desk.camera(desk.visit(genuine)), SETTLING_SECONDS, list[float | None]()
    for opacity in VEIL_OPACITIES:
        if found and (found[-1] or 0) * (1 - FORGIVENESS) >= LIGHT_EVIDENCE:
            found.append(found[-1])
            continue
        camera.use(now, CheckFace())
        seen, now = camera.use(now, CheckLight(opacity))
        found.append(seen.evidence if isinstance(seen, LightSeen) else None)
    return found


def _takeover(desk: Desk, stranger: int, *, answers: bool) -> float:
    """Seconds until the lock, for a stranger who is in the seat at once."""
    watch = VirtualWatch(desk.policy, camera=True)
    watch.run(Worker(desk, stranger, answers=answers), GIVE_UP_SECONDS)
    return watch.now
