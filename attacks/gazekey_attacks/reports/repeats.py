"""A tester's recording gives the same result each time it is played, and that result counts once."""

from gazekey_attacks.planning.plan import Case
from gazekey_attacks.trial import Row


class Repeats:
    def __init__(self) -> None:
        self._seen: set[tuple[object, ...]] = set()

    def without(self, case: Case, rows: list[Row]) -> list[Row]:
        """With a camera too the session is a new one, and only its eye-movement score is not."""
        kept = []
        for row in rows:
            result = row.result
            outcome = (result.ending, result.seconds) if case.level == "signal" else None
            key = (case.label, row.victim, row.attacker, result.eyes_score, outcome)
            if key not in self._seen:
                kept.append(row)
            elif case.level != "signal":
                kept.append(row._replace(result=result._replace(eyes_score=None)))
            self._seen.add(key)
        return kept
