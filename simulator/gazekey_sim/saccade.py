"""The path of a saccade. Places are complex degrees from the screen's centre: right + up * 1j."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gazekey.arrays import Array

SETTLING_SECONDS = 0.08


class Saccade(NamedTuple):
    start: float
    seconds: float
    origin: complex
    jump: complex


def path(saccades: Sequence[Saccade], time: Array) -> Array:
    """Where the eyes are at each time, none of which is before the first saccade."""
    start, seconds, origin, jump = map(np.array, zip(*saccades, strict=True))
    which = np.searchsorted(start, time, "right") - 1
    phase = np.minimum((time - start[which]) / seconds[which], 1)
    return np.asarray(origin[which] + jump[which] * phase**3 * (10 - 15 * phase + 6 * phase**2))
