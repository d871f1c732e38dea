"""A gaze recording, whichever device or file it came from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazekey.common.arrays import Array


@dataclass(frozen=True)
class Recording:
    """One row a sample. Angles are degrees, right and up positive. NaN is missing."""

    time: Array  # seconds, increasing
    gaze: Array  # samples x eyes x 2; with two eyes, the left comes first
    pupil: Array | None = None  # samples x eyes
    pupil_in_mm: bool = False  # else in the tracker's own units
    target: Array | None = None  # samples x 2
    screen_brightness: Array | None = None
    ambient_lux: Array | None = None

    @property
    def eyes(self) -> int:
        return int(self.gaze.shape[1])

    @cached_property
    def rate_hz(self) -> float:
        """The mean rate between gaps. The median step would call 120 Hz, stamped in whole ms, 125 Hz."""
        if len(self.time) < 2:
            return 0.0
        steps = np.diff(self.time)
        run = max(1, min(8, len(steps) // 8))  # rounding and jitter cancel over a run of steps
        typical = np.quantile(self.time[run:] - self.time[:-run], 0.25) / run
        # A gap only lengthens a step, so the short steps show how much is jitter.
        jitter = max(0.0, typical - np.quantile(steps, 0.05))
        return float(1 / steps[steps <= 1.5 * typical + 3 * jitter].mean())

    @property
    def mostly_pauses(self) -> bool:
        """Filters fill up to a second of each pause with rows, which a small file could make billions."""
        rows = np.minimum(np.diff(self.time), 1).sum() * min(self.rate_hz, 4000)
        return bool(rows > 1_000_000 + 10 * len(self.time))

    def mean_gaze(self) -> Array:
        """The mean of whichever eyes were seen, samples x 2."""
        seen = np.isfinite(self.gaze).all(axis=2, keepdims=True)
        with np.errstate(invalid="ignore"):
            return np.asarray(np.where(seen, self.gaze, 0).sum(axis=1) / seen.sum(axis=1))
