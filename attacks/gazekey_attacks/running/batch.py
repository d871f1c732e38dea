"""The unit of work: some trials of one case against one victim. Its results depend on the seed alone."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gazekey.auth.look import Look
from gazekey.common.arrays import Array
from gazekey_attacks.context import AttackContext
from gazekey_attacks.levels.logins import SignalLogins, VideoLogins
from gazekey_attacks.levels.sessions import Sessions
from gazekey_attacks.levels.stage import Stage
from gazekey_attacks.planning.plan import Campaign, Case
from gazekey_attacks.planning.plugin import AttackError, blaming
from gazekey_attacks.trial import Ending, Result, Row, Trace
from gazekey_attacks.victim import TRIAL, Victim
from gazekey_sim.world import WORK

# Some seconds of work each, which is the most that a kill loses.
MOST_TRIALS = {("signal", "login"): 1000, ("signal", "session"): 20, ("video", "session"): 5}
MOST_TRIALS_OTHERWISE = 10
DAYS = 60
TASKS = tuple(WORK)
OLDER_FROM = 45


@dataclass(frozen=True)
class Batch:
    case: Case
    victim: int
    trials: range

    @property
    def name(self) -> str:
        return f"{self.case.digest:08x}-{self.trials.start}"


class CutShort(NamedTuple):
    """A batch in which a tester's attack failed."""

    played: dict[str, Any]  # the trials before that one
    why: str


def batches(case: Case, victims: Sequence[int]) -> Iterator[Batch]:
    """Trials go round the victims, so that any part of a run covers them evenly."""
    most, people = MOST_TRIALS.get((case.level, case.goal), MOST_TRIALS_OTHERWISE), len(victims)
    for first in range(0, case.trials if victims else 0, most * people or 1):
        last = min(first + most * people, case.trials)
        for place, victim in enumerate(victims[: last - first]):
            yield Batch(case, victim, range(first + place, last, people))


def play(
    campaign: Campaign, batch: Batch, look: Look | None, faces: Mapping[int, Array]
) -> dict[str, Any] | CutShort:
    """Returns plain data, for `unpack`."""
    case = batch.case
    campaign = campaign.as_met_by(case)
    if case.enrols_anew and look is None:
        refused = Result(Ending.NOT_ENROLLED, 0.0)
        return {
            "rows": [Row(trial, 1, batch.victim, None, {}, refused) for trial in batch.trials],
            "trace": None,
        }
    victim = Victim(campaign.cast, batch.victim, look)
    rows: list[Row] = []
    trace = None
    with _stage(campaign, case)(campaign, case, victim) as stage:
        for trial in batch.trials:
            try:
                with blaming(type(case.attack).__module__, f"{case.label!r} failed in trial {trial}"):
                    attempts, draw = _play_trial(stage, batch, trial, faces)
            except AttackError as error:
                return CutShort({"rows": rows, "trace": trace}, str(error))
            rows += attempts
            if attempts[-1].result.accepted:
                trace = trace or draw()
    return {"rows": rows, "trace": trace}


def _play_trial(
    stage: Stage, batch: Batch, trial: int, faces: Mapping[int, Array]
) -> tuple[list[Row], Callable[[], Trace]]:
    """Its attempts, and how to draw the last."""
    campaign, case = stage.campaign, stage.case
    seed = [campaign.seed, TRIAL, case.seed, trial]
    known, secret = (np.random.default_rng([*seed, side]) for side in (0, 1))
    day, task = 2 + int(secret.integers(DAYS)), TASKS[secret.integers(len(TASKS))]
    stranger, who = _stranger(campaign, batch, trial), _about_victim(campaign, batch)
    rows: list[Row] = []
    for attempt in range(1, case.tries + 1):
        earlier = tuple(row.result.ending for row in rows)
        plot = AttackContext(campaign.cast, stage.victim, stranger, faces, day, task, known, earlier)
        result, conditions, draw = stage.play(plot, secret)
        rows.append(Row(trial, attempt, batch.victim, case.attack.attacker(plot), conditions | who, result))
        if result.accepted:
            break
        secret = np.random.default_rng([*seed, 1, attempt])  # however much the last attempt drew
    return rows, draw


def unpack(played: Mapping[str, Any]) -> tuple[list[Row], Trace | None]:
    return [Row._make([*row[:-1], Result(*row[-1])]) for row in played["rows"]], played["trace"]


def _about_victim(campaign: Campaign, batch: Batch) -> dict[str, str]:
    if campaign.cast.recorded and batch.case.tracker:
        return {}
    own = campaign.cast.traits(batch.victim)
    age = {"victim's age": f"{OLDER_FROM} or more" if own.age >= OLDER_FROM else f"under {OLDER_FROM}"}
    return age | ({"victim's glasses": "yes" if own.glasses else "no"} if batch.case.tracker else {})


def _stranger(campaign: Campaign, batch: Batch, trial: int) -> int:
    """Each victim meets every stranger before meeting one again, and starts with another."""
    head_start = batch.victim * math.ceil(campaign.strangers / campaign.people)
    return campaign.people + (head_start + trial // batch.trials.step) % campaign.strangers


def _stage(campaign: Campaign, case: Case) -> type[Stage]:
    if case.goal == "session":
        return Sessions
    if case.level == "pam":
        from gazekey_attacks.levels.pam import PamLogins  # needs libpam, which the other levels do not

        return PamLogins
    return SignalLogins if case.level == "signal" else VideoLogins
