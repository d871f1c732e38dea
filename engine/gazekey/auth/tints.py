"""Two tints that change places at secret moments, and the colour of the face meanwhile."""

import math

import numpy as np

from gazekey.auth.challenge.freshness import Chooser, DrawKind
from gazekey.common.arrays import Array
from gazekey.common.sample import Sample
from gazekey.common.stimulus import Tint

# About as bright as each other, and neither is a saturated red.
VIOLET, GREEN = Tint(235, 120, 255), Tint(60, 215, 60)
SHORTEST_SECONDS = 0.2  # so at most five changes, or two and a half flashes, in any second
# After that the wait has no memory: at no moment is a change more likely than at another.
WAITS = np.arange(0, 0.6, 0.002)
CHANCES = np.exp(-WAITS / 0.08) / np.exp(-WAITS / 0.08).sum()


class Tints:
    def __init__(self, choose: Chooser) -> None:
        self.due = -math.inf
        self.shown: list[float] = []  # when each was sent: violet, green, violet...
        self.times: list[float] = []
        self.colours: list[Array] = []
        self._choose = choose

    def see(self, sample: Sample) -> None:
        if sample.colour is not None:
            self.times.append(sample.time)
            self.colours.append(sample.colour)

    def advance(self, now: float) -> list[Tint]:
        if now < self.due:
            return []
        self.shown.append(now)
        self.due = now + SHORTEST_SECONDS + WAITS[self._choose(CHANCES, DrawKind.TINT_WAIT)]
        return [VIOLET if len(self.shown) % 2 else GREEN]
