"""The stimulus: a dot that rests and glides in turns."""

import math

import numpy as np

from gazekey.auth.challenge.freshness import Chooser, DrawKind
from gazekey.auth.challenge.targets import DOTS, TargetPool, to_degrees
from gazekey.common.arrays import Array
from gazekey.common.stimulus import Area

FPS = 25
TURN_SECONDS = 2
DROPPED_SECONDS = 1  # in which the eyes find the dot
ROUND_SECONDS = 2 * TURN_SECONDS
ROUND_FRAMES = FPS * ROUND_SECONDS
ROUNDS = 5  # the paper's 500 frames


def to_cm(dots: Array, area: Area) -> Array:
    """From the camera; right and up are positive."""
    return np.asarray(np.radians(to_degrees(dots, area, distance_mm=10)))  # an arc of 1 cm a radian


class Route:
    """Each resting place is drawn when the dot sets off for it."""

    def __init__(self, area: Area, choose: Chooser) -> None:
        self._area, self._choose = area, choose
        self._pool = TargetPool.on_display(area, distance_mm=550)  # its chances hold at any distance
        self._places: list[int] = []

    def dots(self, seconds: Array) -> Array:
        """Where the dot is at these times after it appeared."""
        rounds, within = np.divmod(seconds, ROUND_SECONDS)
        progress = rounds + np.maximum(within / TURN_SECONDS - 1, 0)
        while len(self._places) <= math.ceil(progress.max()):
            previous = self._places[-1] if self._places else None
            self._places.append(self._choose(self._pool.chances_after(previous), DrawKind.ROUTE))
        stops = DOTS[self._places]
        return np.stack([np.interp(progress, range(len(stops)), axis) for axis in stops.T], axis=-1)

    def targets(self, rounds: int) -> Array:
        """In centimetres, for each recorded frame."""
        return to_cm(self.dots(frame_times(rounds)), self._area)


def frame_times(rounds: int) -> Array:
    """Rounds x frames, in seconds after the dot appeared."""
    return DROPPED_SECONDS + np.arange(rounds * ROUND_FRAMES).reshape(rounds, -1) / FPS
