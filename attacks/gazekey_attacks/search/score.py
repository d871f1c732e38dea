"""How near an attack came to getting in, as one number that a search can climb."""

import itertools
import statistics
from collections.abc import Sequence

from gazekey_attacks.trial import CHECKS, Ending, Result, Row

TESTS = ("face", *CHECKS)
# A miss by this much counts as half a total one. Each is in its margin's unit; any other check's is 1.
HALF_MISSES = {
    "face": 0.1,
    "freshness": 10.0,
    "prompt": 20.0,
    "skin": 0.3,
    "relief": 2.0,
    "eyes": 3.0,
    "smile": 3.0,
}
SPARE_WEIGHT = 0.1  # room to spare in one check must not make up for a miss in another


def margins_of(result: Result, face_threshold: float) -> dict[str, float]:
    face = {} if result.face_score is None else {"face": face_threshold + result.face_score}
    return face | (result.margins or {})


def score(rows: Sequence[Row], face_threshold: float) -> float:
    """The mean over the trials of each one's best attempt: from -1, to a little over 1 if all got in."""
    made = [row for row in rows if row.result.ending != Ending.NOT_ENROLLED]
    trials = itertools.groupby(made, lambda row: row.trial)
    best = [max(_nearness(row.result, face_threshold) for row in attempts) for _, attempts in trials]
    return statistics.fmean(best) if best else -1.0


def _nearness(result: Result, face_threshold: float) -> float:
    """A check that a refused attempt never reached counts as a total miss."""
    margins = margins_of(result, face_threshold)
    total = 0.0 if result.accepted else -sum(name not in margins for name in TESTS)
    for name, margin in margins.items():
        squashed = margin / (abs(margin) + HALF_MISSES.get(name, 1.0))
        total += min(squashed, SPARE_WEIGHT * squashed)
    return result.accepted + total / len(TESTS)
