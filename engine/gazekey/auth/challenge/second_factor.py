"""An eye tracker's answer to the same dots. It can refuse a login, never grant one."""

import numpy as np

from gazekey.auth.challenge.freshness import FreshnessTest
from gazekey.auth.challenge.targets import TargetPool
from gazekey.auth.challenge.timing import settled
from gazekey.common.arrays import Array

NOISE_DEG = np.array([0.7, 0.7])
LEAD_SECONDS = 0.06  # a tracker reports sooner than the camera that the windows were timed for


class SecondFactor:
    def __init__(self, pool: TargetPool, alpha: float) -> None:
        self._target = 0
        self._middle = pool.degrees.mean(axis=0)
        self._test = FreshnessTest(pool, NOISE_DEG, alpha, lambda *_: self._target)
        self._time, self._gaze = np.empty(0), np.empty((0, 2))

    @property
    def passed(self) -> bool:
        return self._test.passed

    @property
    def failed(self) -> bool:
        return self._test.failed

    def see(self, time: Array, gaze: Array) -> None:
        """Degrees from the middle of the screen."""
        self._time = np.concatenate([self._time, time + LEAD_SECONDS])
        self._gaze = np.concatenate([self._gaze, gaze + self._middle])

    def follow(self, target: int) -> None:
        self._target = target
        self._test.draw()

    def score(self, opens: float, closes: float) -> None:
        inside = (self._time >= opens) & (self._time < closes)
        self._test.score(None if self.passed else settled(self._gaze[inside]))
