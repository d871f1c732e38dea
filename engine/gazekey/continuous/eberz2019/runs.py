"""Statistics over consecutive runs of an array, all runs at once."""

from functools import cached_property

import numpy as np

from gazekey.common.arrays import Array


class Runs:
    """Cuts arrays into back-to-back runs of the given lengths, each at least 1.

    The statistics pass over NaN, except for `percentiles`. A run of only NaN gives NaN.
    """

    def __init__(self, lengths: Array) -> None:
        self.lengths = lengths
        self.first = np.cumsum(lengths) - lengths
        self.last = self.first + lengths - 1

    def spread(self, per_run: Array) -> Array:
        return np.repeat(per_run, self.lengths, axis=0)

    def pairs(self, values: Array) -> tuple[Array, Array]:
        """Each value and its successor in the same run. Every run becomes one shorter."""
        return values[self._followed], values[self._followed + 1]

    def min(self, values: Array) -> Array:
        return np.asarray(np.fmin.reduceat(values, self.first))

    def max(self, values: Array) -> Array:
        return np.asarray(np.fmax.reduceat(values, self.first))

    def mean(self, values: Array) -> Array:
        present = ~np.isnan(values)
        total = np.add.reduceat(np.where(present, values, 0), self.first)
        with np.errstate(invalid="ignore"):
            return np.asarray(total / np.add.reduceat(present, self.first))

    def std(self, values: Array) -> Array:
        return np.asarray(np.sqrt(self.mean((values - self.spread(self.mean(values))) ** 2)))

    def percentiles(self, values: Array, *percents: float) -> list[Array]:
        """Interpolated, as in `numpy.percentile`."""
        rank = np.empty(len(values), dtype=np.int64)
        rank[np.argsort(values)] = np.arange(len(values))
        ordered = values[np.argsort(self.spread(self.first) * len(values) + rank)]
        results = []
        for percent in percents:
            place = (self.lengths - 1) * percent / 100
            below = ordered[self.first + np.floor(place).astype(int)]
            above = ordered[self.first + np.ceil(place).astype(int)]
            results.append(below + (place % 1) * (above - below))
        return results

    @cached_property
    def _followed(self) -> Array:
        return np.delete(np.arange(self.lengths.sum()), self.last)
