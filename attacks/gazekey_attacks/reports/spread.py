"""How scores and times are spread, in bins, so that memory does not grow with the trials."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey_attacks.reports.counts import Counts
from gazekey_eval.measures.eer import Estimate
from gazekey_eval.measures.rates import interval

BINS = 3000


class Scale(NamedTuple):
    low: float
    high: float
    label: str

    @property
    def edges(self) -> Array:
        return np.linspace(self.low, self.high, BINS + 1)


SCALES = {
    "face": Scale(-2, 0, "face score (minus the distance)"),
    "freshness": Scale(-45, 30, "freshness score (log of the evidence)"),
    "eyes": Scale(-15, 15, "eye-movement score"),
}


class Scores:
    """One histogram for each victim."""

    def __init__(self, scale: Scale) -> None:
        self._scale = scale
        self.by_victim: dict[int, Array] = defaultdict(lambda: np.zeros(BINS, np.int32))
        self.attackers: set[int] = set()

    def add(self, victim: int, score: float, attacker: int | None = None) -> None:
        low, high, _ = self._scale
        self.by_victim[victim][min(max(int((score - low) / (high - low) * BINS), 0), BINS - 1)] += 1
        if attacker is not None:
            self.attackers.add(attacker)

    def histogram(self) -> Array:
        return np.asarray(sum(self.by_victim.values(), np.zeros(BINS, int)))

    def interval_of(self, bins: slice) -> tuple[float, float]:
        """Of the share of scores in those bins. It is worth no more attempts than there were attackers."""
        counts = Counts()
        for victim, histogram in self.by_victim.items():
            counts.add((victim, None), int(histogram[bins].sum()), int(histogram.sum()))
        rate = counts.rate()
        assert rate is not None
        effective = min(rate["effective"], len(self.attackers) or math.inf)
        return interval(rate["rate"] * effective, effective)


def error_curves(genuine: Array, others: Array) -> tuple[Array, Array]:
    """The shares falsely refused and falsely let in, with the threshold at each edge of two histograms."""
    refused, kept_out = (np.r_[0, counts.cumsum()] / counts.sum() for counts in (genuine, others))
    return refused, 1 - kept_out


def det_curve(genuine: Array, others: Array) -> tuple[Array, Array]:
    """The points of `error_curves` that the scores resolve: each side has an error, and a success."""
    curves = np.array(error_curves(genuine, others))
    refused, let_in = curves[:, ((curves > 0) & (curves < 1)).all(axis=0)]
    return refused, let_in


def equal_error(genuine: Scores, others: Scores) -> Estimate:
    """At any threshold the EER lies between the two error rates, so its interval spans both of theirs."""
    refused, let_in = error_curves(genuine.histogram(), others.histogram())
    edge = int(np.argmin(abs(refused - let_in)))
    ends = (*genuine.interval_of(slice(edge)), *others.interval_of(slice(edge, None)))
    return Estimate(float(np.interp(0, refused - let_in, refused)), min(ends), max(ends))


class Times:
    def __init__(self) -> None:
        self._counts: Counter[float] = Counter()

    def add(self, seconds: float) -> None:
        self._counts[round(seconds, 2)] += 1

    def so_far(self) -> tuple[Array, Array]:
        """The times, and how many came at or before each."""
        times = sorted(self._counts)
        return np.array(times), np.cumsum([self._counts[time] for time in times])

    def quantile(self, share: float, of: int | None = None) -> float | None:
        """Interpolated, as NumPy's. `of` includes those that never came; None if it needs one of them."""
        times, counts = self.so_far()
        rank = share * ((of or self._counts.total()) - 1)
        below, above = np.searchsorted(counts, [math.floor(rank), math.ceil(rank)], side="right")
        if above >= len(times):
            return None
        return round(float(times[below] + rank % 1 * (times[above] - times[below])), 3)
