"""Judges each attempt in a lab's folder again, with this version."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import simpy
from joblib import cpu_count
from tqdm import tqdm

from gazekey.auth.policy import LEVELS
from gazekey.common.errors import BadInputError
from gazekey.common.stimulus import Dot
from gazekey_attacks.lab.enrolled import Enrolled
from gazekey_attacks.lab.folder import Subject
from gazekey_attacks.lab.limits import MOST_ATTEMPTS
from gazekey_attacks.lab.setup import Setup
from gazekey_attacks.levels.login_result import login_trace, result_of
from gazekey_attacks.planning.participants import networks
from gazekey_attacks.running.workers import hire
from gazekey_attacks.trial import Ending, Result, Trace
from gazekey_eval.attempts.reader import AttemptFile, Verdict, open_attempt
from gazekey_eval.attempts.replay import Replay, replay_with
from gazekey_sim.video.screen import Screen

ATTEMPTS_FOR_A_WORKER = 8  # for fewer, starting one costs more than it saves


class _Place(NamedTuple):
    subject: int
    species: str
    trial: int
    path: Path


@dataclass(frozen=True)
class Judged:
    subject: int
    species: str
    trial: int  # it stays the same when other attempts are added
    path: Path
    recorded: Verdict
    recorded_by: str  # gazekey's version
    equipment: dict[str, str]
    verdict: Verdict
    message: str
    result: Result | None = None  # None if the recording cannot tell what this version would do
    trace: Trace | None = None


def judge_all(subjects: Sequence[Subject], looks: dict[int, Enrolled], setup: Setup) -> list[Judged]:
    """By subject, species and file, however many cores share the work."""
    places = [
        _Place(each.number, species, each.number * (MOST_ATTEMPTS + 1) + number, path)
        for each in subjects
        for species in each.species()
        for number, path in enumerate(each.files(species), 1)
    ]
    _require_distinct_logins([each.path for each in places], setup)
    jobs = (partial(_judge_file, each, looks[each.subject], setup) for each in places)
    with hire(min(cpu_count(), 1 + len(places) // ATTEMPTS_FOR_A_WORKER), None) as workers:
        done = tqdm(workers(jobs), "Judging", len(places), unit=" attempts", disable=None)
        by_path = {each.path: each for each in done}
    return [by_path[each.path] for each in places]


def _require_distinct_logins(paths: Sequence[Path], setup: Setup) -> None:
    seen: dict[str, Path] = {}
    for path in paths:
        with open_attempt(path) as file:
            setup.require(file.facts, path)
            if file.is_enrolment:
                raise BadInputError(f"{path} holds an enrolment, and lies among the attempts.")
            if (draws := file.facts["draws"]) and seen.setdefault(str(draws), path) != path:
                raise BadInputError(f"{path} is a copy of {seen[str(draws)]}. Delete one.")


def _judge_file(place: _Place, enrolled: Enrolled, setup: Setup) -> Judged:
    with open_attempt(place.path) as file:
        known = *place, file.verdict, str(file.facts["gazekey"]), _equipment(file)
        return Judged(*known, *_judge(file, enrolled, setup))


def _judge(
    file: AttemptFile, enrolled: Enrolled, setup: Setup
) -> tuple[Verdict, str, Result | None, Trace | None]:
    if enrolled.look is None:
        return (
            Verdict.NONE,
            enrolled.how,
            Result(Ending.NOT_ENROLLED, 0.0) if enrolled.is_known else None,
            None,
        )
    again = replay_with(file, enrolled.look, LEVELS[setup.security], networks())
    if again.login.outcome is None:
        return again.verdict, again.message, None, None
    result = result_of(again.login, again.samples)._replace(seconds=round(again.seconds or 0.0, 3))
    return again.verdict, again.message, result, _trace(file, again) if result.accepted else None


def _trace(file: AttemptFile, again: Replay) -> Trace:
    screen = Screen(simpy.Environment(), file.area)
    screen.history = [
        (file.times[number], Dot(*map(float, place)))
        for number, stimuli in file.script(None).shown.items()
        for kind, *place in stimuli
        if kind == "dot"
    ]
    return login_trace(again.samples, again.login.look, screen)


def _equipment(file: AttemptFile) -> dict[str, str]:
    """Frames a second are those that the engine had time for."""
    equipment = {"display": f"{file.area.width_mm:.0f}x{file.area.height_mm:.0f} mm"}
    frames = [(time, shape) for time, shape in zip(file.times, file.shapes, strict=True) if shape]
    if frames and (seconds := frames[-1][0] - frames[0][0]) > 0:
        height, width, _ = frames[0][1]
        equipment |= {"camera": f"{width}x{height}", "fps": f"{5 * round((len(frames) - 1) / seconds / 5)}"}
    return equipment
