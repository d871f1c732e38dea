"""How far the contrast between skin and features moves in the steps, as a share of the skin's own move."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gazekey.auth.liveness.step_shapes import levels
from gazekey.auth.liveness.steps import LEAST_NOISE, LONGEST_GAP, Steps
from gazekey.auth.tints import Tints
from gazekey.common.arrays import Array

LEAST_RISE = 0.02  # of a full step, between two frames that count
FEWEST_MOVES = 4
EARLY_SECONDS = 0.035  # of a step; a machine that is 30 ms late has added next to nothing by then


class Share(NamedTuple):
    share: float
    error: float


@dataclass(frozen=True)
class Contrast:
    """The moves from frame to frame within the steps, ordered by the time since their step began."""

    step: Array  # its number
    since: Array
    rise: Array  # that the tints should make; noise that skin and features have in common does not follow it
    skin: Array
    features: Array
    scatter: float

    @classmethod
    def of(cls, steps: Steps, tints: Tints, delay: float) -> "Contrast":
        times, starts = np.array(tints.times), steps.starts + delay
        rise = np.diff(levels(steps.shape, times, starts, steps.sizes))
        skin, features = np.diff(tints.colours, axis=0).T
        step = np.searchsorted(starts, times[1:]) - 1
        usable = np.isin(step, steps.judged) & (np.diff(times) < LONGEST_GAP)
        rows = np.flatnonzero(usable & (abs(rise) > LEAST_RISE))
        since = times[1:] - starts[step]
        rows = rows[np.argsort(since[rows])]
        misses = features - skin * _share(rise[rows], skin[rows], features[rows], 0).share
        scatter = 1.48 * float(np.median(abs(misses[usable]))) + LEAST_NOISE
        return cls(step[rows], since[rows], rise[rows], skin[rows], features[rows], scatter)

    def overall(self) -> Share:
        return self._among(slice(None))

    def earliest(self, error: float) -> Share:
        """In as early a part of the steps as gives that standard error, or else in all of them."""
        fewest = max(FEWEST_MOVES, int((self.since <= EARLY_SECONDS).sum()))
        firsts = (self._among(slice(count)) for count in range(fewest, len(self.step)))
        return next((first for first in firsts if first.error <= error), self.overall())

    def by_step(self) -> list[Share]:
        return [self._among(self.step == number) for number in np.unique(self.step)]

    def _among(self, rows: slice | Array) -> Share:
        return _share(self.rise[rows], self.skin[rows], self.features[rows], self.scatter)


def _share(rise: Array, skin: Array, features: Array, scatter: float) -> Share:
    if not (moved := float(rise @ skin)) > 0:
        return Share(0.0, math.inf)
    return Share(float(rise @ features) / moved, scatter * math.sqrt(rise @ rise) / moved)
