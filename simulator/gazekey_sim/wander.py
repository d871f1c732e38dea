"""Noise with a memory, drawn block by block."""

import math

import numpy as np
from scipy.signal import lfilter

from gazekey.arrays import Array


class Wander:
    """An Ornstein-Uhlenbeck process of unit spread in each column."""

    def __init__(self, seconds: float, rate_hz: float, columns: int, rng: np.random.Generator) -> None:
        self._memory = math.exp(-1 / (seconds * rate_hz)) if seconds else 0.0
        self._rng = rng
        self._state = self._memory * rng.standard_normal((1, columns))

    def take(self, rows: int) -> Array:
        values = self._rng.standard_normal((rows, self._state.shape[1]))
        if rows and self._memory:
            gain = math.sqrt(1 - self._memory**2)
            values, self._state = lfilter([gain], [1, -self._memory], values, axis=0, zi=self._state)
        return values
