"""The measures of ISO/IEC 19795-1 and 30107-3 that pool the cases of a level."""

import itertools
from collections import defaultdict

from gazekey_attacks.attack import Role
from gazekey_attacks.planning.plan import LEVELS, Case, Per
from gazekey_attacks.reports.counts import Counts, Rate
from gazekey_attacks.trial import Ending, Row

FRR: dict[Per, str] = {"attempt": "FRR", "transaction": "FRR per transaction"}
MEANINGS = {
    "FTA": "the owner's attempts in which no face was acquired, so that no verdict came (BPNRR)",
    "FNMR": "the owner's acquired faces that did not match",
    "FMR": "strangers' acquired faces that matched",
    "FRR": "the owner's attempts that were refused, for any reason",
    "FRR per transaction": "the owner's transactions in which every try was refused",
    "FAR": "strangers' attempts that were accepted",
    "FAR per transaction": "strangers' transactions in which a try was accepted",
    "BPCER": "the owner's recognised attempts that were refused as not live",
}


class Standards:
    def __init__(self) -> None:
        self._counts: dict[tuple[str, str], Counts] = defaultdict(Counts)

    def add(self, case: Case, rows: list[Row], face_threshold: float) -> None:
        """Whole trials, each with its attempts in order."""
        if case.goal != "login" or case.attack.role is Role.ATTACK:
            return
        for row, following in itertools.zip_longest(rows, rows[1:]):
            if row.result.ending == Ending.NOT_ENROLLED:
                continue
            is_last = following is None or following.trial != row.trial
            for name, error in _errors(case.attack.role, row, is_last, face_threshold).items():
                if error is not None:
                    self._counts[case.setup, name].add((row.victim, row.attacker), error)

    def facts(self) -> dict[str, dict[str, Rate | None]]:
        return {
            level: {name: self._counts[level, name].rate() for name in MEANINGS}
            for level in sorted({setup for setup, _ in self._counts}, key=in_order)
        }


def in_order(setup: str) -> tuple[int, str]:
    return LEVELS.index(setup.partition("-")[0]), setup


def _errors(role: Role, row: Row, is_last: bool, face_threshold: float) -> dict[str, bool | None]:
    """None where the attempt does not bear on the measure."""
    result = row.result
    matched = None if result.face_score is None else -result.face_score <= face_threshold
    if role is Role.STRANGER:
        won = result.accepted if is_last else None
        return {"FMR": matched, "FAR": result.accepted, "FAR per transaction": won}
    return {
        "FTA": result.ending == Ending.NO_FACE,
        "FNMR": None if matched is None else not matched,
        "FRR": not result.accepted,
        "FRR per transaction": not result.accepted if is_last else None,
        "BPCER": not result.accepted if result.past_face_check else None,
    }
