"""Sums up each case's attempts as they stream past."""

import itertools
from collections import Counter, defaultdict
from typing import Any

from gazekey_attacks.attack import Role
from gazekey_attacks.plain import plain
from gazekey_attacks.planning.plan import Case
from gazekey_attacks.reports.counts import Counts
from gazekey_attacks.reports.spread import Times
from gazekey_attacks.trial import Ending, Row, Trace


class Tally:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.trials = 0
        self.repeats = 0  # trials left out, since they played a recording again
        self.trace: Trace | None = None  # of the first attempt that got in
        self.times = Times()  # to be let in, or to be locked out of a session
        self._asked = Times()
        self._attempts, self._wins, self._taken_for_live = Counts(), Counts(), Counts()
        self._unanswered = Counts()
        self._endings: Counter[str] = Counter()
        self._unmet: Counter[str] = Counter()
        self._by_condition: dict[tuple[str, str], Counts] = defaultdict(Counts)
        self._best_face: float | None = None

    def add(self, rows: list[Row]) -> None:
        """Whole trials, each with its attempts in order."""
        for row, following in itertools.zip_longest(rows, rows[1:]):
            is_last = following is None or following.trial != row.trial
            self.trials += is_last
            self._endings[row.result.ending] += 1
            # An owner who cannot enrol is kept out. An attack on them was never made.
            if row.result.ending != Ending.NOT_ENROLLED or self.case.attack.role is Role.OWNER:
                self._add_attempt(row)
                if is_last:
                    self._wins.add((row.victim, row.attacker), row.result.accepted)

    def _add_attempt(self, row: Row) -> None:
        pair, result = (row.victim, row.attacker), row.result
        self._attempts.add(pair, result.accepted)
        if result.ending != Ending.NOT_ENROLLED:
            self._unanswered.add(pair, result.ending == Ending.NO_FACE)
        if result.unmet_cues:
            self._unmet[result.unmet_cues] += 1
        for condition in row.conditions.items():
            self._by_condition[condition].add(pair, result.accepted)
        if result.past_face_check:
            self._taken_for_live.add(pair, result.accepted)
        if result.ending in (Ending.ACCEPTED, Ending.LOCKED):
            self.times.add(result.seconds)
        if result.asked_seconds is not None:
            self._asked.add(result.asked_seconds)
        if result.face_score is not None:
            self._best_face = max(result.face_score, self._best_face or result.face_score)

    def facts(self) -> dict[str, Any]:
        case, independent = self.case, self.case.attack.blind and self.case.goal == "login"
        of = self._endings.total() if case.goal == "session" else None
        facts: dict[str, Any] = {
            "case": case.label,
            "name": case.name,
            "species": case.species,
            "role": case.attack.role,
            "level": case.level,
            "setup": case.setup,
            "goal": case.goal,
            "about": case.attack.about(),
            "settings": case.attack.settings(),
            "sweep": plain(case.sweep),
            "planned_trials": case.trials,
            "trials": self.trials,
            "repeats": self.repeats,
            "tries": case.tries,
            "independent": independent,
            "accepted": self._attempts.rate(independent=independent),
            "accepted_within_tries": self._wins.rate(independent=independent),
            "non_response": self._unanswered.rate() if case.goal == "login" else None,
            "endings": dict(sorted(self._endings.items())),
            "unmet_cues": dict(self._unmet.most_common()),
            "median_seconds": self.times.quantile(0.5, of),
            "p90_seconds": self.times.quantile(0.9, of),
            "median_asked_seconds": self._asked.quantile(0.5, of),
            "closest_face": None if self._best_face is None else -self._best_face,
            "by_condition": {
                f"{name}: {value}": counts.rate(independent=independent)
                for (name, value), counts in sorted(self._by_condition.items())
            },
        }
        if case.attack.role is Role.ATTACK and case.goal == "login":
            facts |= {"apcer": self._taken_for_live.rate(independent=independent), "iapar": facts["accepted"]}
        return facts
