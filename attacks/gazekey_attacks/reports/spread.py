"""How scores and times are spread, in bins, so that memory does not grow with the trials."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey_eval.measures.eer import Estimate

BINS = 3000
RESAMPLINGS = 500


class Scale(NamedTuple):
    low: float
    high: float
    label: str

    @property
    def edges(self) -> Array:
        return np.linspace(self.low, self.high, BINS + 1)


SCALES = {
    "face": Scale(-1.5, 0, "face score (minus the distance)"),
    "freshness": Scale(-45, 30, "freshness score (log of the evidence)"),
    "eyes": Scale(-15, 15, "eye-movement score"),
}


class Scores:
    """One histogram for each victim."""

    def __init__(self, scale: Scale) -> None:
        self._scale = scale
        self.by_victim: dict[int, Array] = defaultdict(lambda: np.zeros(BINS, np.int32))

    def add(self, victim: int, score: float) -> None:
        low, high, _ = self._scale
        self.by_victim[victim][min(max(int((score - low) / (high - low) * BINS), 0), BINS - 1)] += 1

    def histogram(self) -> Array:
        return np.asarray(sum(self.by_victim.values(), np.zeros(BINS, int)))


def error_curves(genuine: Array, others: Array) -> tuple[Array, Array]:
    """The shares falsely refused and falsely let in, with the threshold at each edge of two histograms."""
    refused, kept_out = (np.r_[0, counts.cumsum()] / counts.sum() for counts in (genuine, others))
    return refused, 1 - kept_out


def equal_error(genuine: Scores, others: Scores) -> Estimate:
    """The interval resamples victims."""
    victims = sorted({*genuine.by_victim, *others.by_victim})
    mine, theirs = (np.array([each.by_victim[victim] for victim in victims]) for each in (genuine, others))
    draws = np.random.default_rng(0).multinomial(
        len(victims), np.full(len(victims), 1 / len(victims)), RESAMPLINGS
    )
    resampled = ((draw @ mine, draw @ theirs) for draw in draws)
    rates = [_crossing(*pair) for pair in resampled if pair[0].any() and pair[1].any()]
    low, high = np.quantile(rates, [0.025, 0.975])
    return Estimate(_crossing(mine.sum(axis=0), theirs.sum(axis=0)), float(low), float(high))


def _crossing(genuine: Array, others: Array) -> float:
    refused, let_in = error_curves(genuine, others)
    return float(np.interp(0, refused - let_in, refused))


class Times:
    def __init__(self) -> None:
        self._counts: Counter[float] = Counter()

    def add(self, seconds: float) -> None:
        self._counts[round(seconds, 1)] += 1

    def so_far(self) -> tuple[Array, Array]:
        """The times, and how many came at or before each."""
        times = sorted(self._counts)
        return np.array(times), np.cumsum([self._counts[time] for time in times])

    def quantile(self, share: float, of: int | None = None) -> float | None:
        """`of` includes those that never came. None if the quantile lies among them."""
        times, counts = self.so_far()
        index = np.searchsorted(counts, share * (of or self._counts.total()))
        return float(times[index]) if index < len(times) else None
