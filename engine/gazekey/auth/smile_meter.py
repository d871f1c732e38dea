"""How much the mouth has changed its shape, beyond what a turn of the head explains."""

import math
import statistics
from collections import deque
from typing import NamedTuple

from gazekey.common.sample import Sample

# In millimetres of `Sample.smile_mm`. Real people's polite smiles give 2 to 38, with a median of 13.
MIN_CHANGE_MM = 5.0  # simulated masks reached 4.6
MM_PER_DEGREE = 0.5  # the mesh changes this much by itself, at most, when the head turns
WITHIN_SECONDS = 4.0  # a smile may grow as its cue fills; slower changes may be the light's
SMOOTHED_FRAMES = 3
STILL_DEG = 2.0  # over those frames; the mesh is distorted in a quick turn


class _Mouth(NamedTuple):
    time: float
    smile_mm: float
    yaw: float
    pitch: float


class SmileMeter:
    """Beginning to smile and ceasing to both count, so it does not matter how the user sat down."""

    def __init__(self) -> None:
        self.change_mm = 0.0  # the largest so far
        self._frames = deque[_Mouth](maxlen=SMOOTHED_FRAMES)
        self._recent = deque[_Mouth]()

    @property
    def share(self) -> float:
        """Of the change that passes."""
        return self.change_mm / MIN_CHANGE_MM

    def restart(self) -> None:
        self.change_mm = 0.0
        self._frames.clear()
        self._recent.clear()

    def see(self, sample: Sample) -> None:
        if sample.smile_mm is None:
            return
        self._frames.append(_Mouth(sample.time, sample.smile_mm, *sample.turn.tolist()))
        if len(self._frames) < SMOOTHED_FRAMES or _turned(self._frames[0], self._frames[-1]) > STILL_DEG:
            return
        mouth = _Mouth(*map(statistics.median, zip(*self._frames, strict=True)))
        self._recent.append(mouth)
        while self._recent[0].time < mouth.time - WITHIN_SECONDS:
            self._recent.popleft()
        self.change_mm = max(self.change_mm, *(_change_mm(mouth, earlier) for earlier in self._recent))


def _change_mm(one: _Mouth, other: _Mouth) -> float:
    return abs(one.smile_mm - other.smile_mm) - MM_PER_DEGREE * _turned(one, other)


def _turned(one: _Mouth, other: _Mouth) -> float:
    return math.hypot(one.yaw - other.yaw, one.pitch - other.pitch)
