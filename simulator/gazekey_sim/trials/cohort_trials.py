"""One person's part in `cohort`'s evaluations."""

import functools
import itertools
from collections import Counter
from typing import NamedTuple

from gazekey.auth.look import Look
from gazekey.auth.policy import LEVELS
from gazekey.common.errors import GazekeyError
from gazekey.common.outcome import Outcome
from gazekey.common.stimulus import Area
from gazekey.common.watch_state import State
from gazekey.models.catalogue import default_folder
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey_sim.actors import genuine
from gazekey_sim.faces.model import shipped_model
from gazekey_sim.trials.desk import Desk
from gazekey_sim.video.screen import FOURTEEN_INCH
from gazekey_sim.visit import Visit


class Day(NamedTuple):
    counts: Counter[State]
    seconds_to_lock: dict[str, list[float]]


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


def watched_day(person: int, seed: int, hours: float, takeovers: int, security: str) -> Day:
    look, outcome = _enrol(person, seed, FOURTEEN_INCH)
    if look is None:
        raise GazekeyError(f"Person {person} could not enrol. {outcome.message}")
    desk = Desk(_networks(), person, look, LEVELS[security], seed)
    desk.work(hours * 3600)
    counts, faces = desk.watch.counts.copy(), len(shipped_model().roster)
    strangers = (other for other in itertools.count(person + 100) if (other - person) % faces)
    seconds = {
        kind: [desk.takeover(next(strangers), answers=kind == "answer") for _ in range(takeovers)]
        for kind in ("ignore", "answer")
    }
    return Day(counts, seconds)
