"""A gaze recording, whichever device or file it came from."""

from dataclasses import dataclass

import numpy as np

from gazekey.arrays import Array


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

    @property
    def rate_hz(self) -> float:
        return float(1 / np.median(np.diff(self.time))) if len(self.time) > 1 else 0.0

    def mean_gaze(self) -> Array:
        """The mean of whichever eyes were seen, samples x 2."""
        seen = np.isfinite(self.gaze).all(axis=2, keepdims=True)
        with np.errstate(invalid="ignore"):
            return np.asarray(np.where(seen, self.gaze, 0).sum(axis=1) / seen.sum(axis=1))
