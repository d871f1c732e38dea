"""The arrow that asks for one turn of the head, and shows how much of it is done."""

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.stimulus import Guide

SHARE_STEPS = 8  # finer ones would only make work for the display


def in_steps(share: float) -> float:
    """From 0 to 1. It is 1 only if `share` has got there."""
    return int(min(max(share, 0), 1) * SHARE_STEPS) / SHARE_STEPS


class TurnGuide:
    """Angles are as in `Sample.turn`. The arrow fills between `start` and `goal_deg` beyond `rest`."""

    def __init__(self, direction: tuple[int, int], rest: Array, start: Array, goal_deg: float) -> None:
        self.direction = direction
        self._goal = float(rest @ direction) + goal_deg
        self._start = min(float(start @ direction), self._goal - goal_deg)
        self._share = 0.0

    @property
    def is_done(self) -> bool:
        return self._share == 1

    @property
    def has_begun(self) -> bool:
        return self._share > 0.25

    @property
    def arrow(self) -> Guide:
        right, up = self.direction
        return Guide(float(right), float(up), self._share)

    def see(self, turn: Array) -> None:
        """A full arrow stays full."""
        if not self.is_done:
            self._share = in_steps((np.dot(turn, self.direction) - self._start) / (self._goal - self._start))
