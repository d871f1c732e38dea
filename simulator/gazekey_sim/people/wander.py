"""Noise with a memory, drawn block by block."""

import math

import numpy as np
from scipy.signal import lfilter

from gazekey.common.arrays import Array


class Wander:
    """An Ornstein-Uhlenbeck process of unit spread in each column. `smoothing` seconds round its corners."""

    def __init__(
        self, seconds: float, rate_hz: float, columns: int, rng: np.random.Generator, smoothing: float = 0
    ) -> None:
        slow, quick = (math.exp(-1 / (each * rate_hz)) if each else 0.0 for each in (seconds, smoothing))
        both = slow * quick
        self._rng, self._poles = rng, [1, -slow - quick, both]
        self._gain = math.sqrt((1 - slow**2) * (1 - quick**2) * (1 - both) / (1 + both))
        self._state = np.outer([slow + quick - both, -both], rng.standard_normal(columns))

    def take(self, rows: int) -> Array:
        values = self._rng.standard_normal((rows, self._state.shape[1]))
        if rows:
            values, self._state = lfilter([self._gain], self._poles, values, axis=0, zi=self._state)
        return values
