"""Section 4.5: a decision is the median over a window of fixations. Scores are profiles x fixations."""

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.eberz2019.features import Observation


def median_by_time(scores: Array, fixations: Observation, ends: Array, seconds: float) -> Array:
    """Over the fixations that lie wholly in each (end - seconds, end]."""
    first = np.searchsorted(fixations.start, ends - seconds, side="right")
    return _medians(scores, first, np.searchsorted(fixations.end, ends, side="right"))


def median_by_count(scores: Array, count: int, stride: int = 1) -> Array:
    """The paper's sliding window of exactly `count` fixations."""
    first = np.arange(0, scores.shape[1] - count + 1, stride)
    return _medians(scores, first, first + count)


def _medians(scores: Array, first: Array, stop: Array) -> Array:
    """Passes over NaN, like `nanmedian`, which is slow and warns about empty windows."""
    medians = np.full((len(scores), len(first)), np.nan)
    profile = np.arange(len(scores))
    for window in np.flatnonzero(stop > first):
        ordered = np.sort(scores[:, first[window] : stop[window]], axis=1)  # NaN goes last
        known = (~np.isnan(ordered)).sum(axis=1)
        medians[:, window] = (ordered[profile, (known - 1) // 2] + ordered[profile, known // 2]) / 2
    return medians
