"""Makes one reading of two eyes. Each counts by how well its iris shows, so glare or a lid drops out."""

import statistics
from collections import deque
from collections.abc import Sequence

import numpy as np

from gazekey.common.arrays import Array
from gazekey.vision.eyes import Eye
from gazekey.vision.head import Head, sample

REMEMBERED_FRAMES = 30
# From real stills. The iris model sees a shut eye as only half shut, like a smiling one.
SHUT_OPENNESS = 0.14  # height over width
NARROW_SHARE = 0.72  # of the recent openness
HIDDEN_SHARE = 0.5  # of the iris's recent contrast
GONE_SHARE = 0.2  # of the same; then they are shut however wide they seem, as from low lids
LEAST_CONTRAST = 0.02

_IRIS_MM, _WHITE_MM = (-3, -1.5, 0, 1.5, 3), (-9, -7.5, 7.5, 9)
_ACROSS_EYE = np.array([[(x, y) for x in _IRIS_MM + _WHITE_MM] for y in (-1, 0, 1)])


def iris_contrast(grey: Array, eye: Eye, head: Head) -> float:
    """How much darker the iris is than the white beside it, from 0 to 1, midway between the lids."""
    axes = head.axes[:2, :2] * head.pixels_per_mm
    middle = eye.iris + axes[1] * ((eye.lids_middle - eye.iris) @ axes[1]) / (axes[1] @ axes[1])
    *iris, far_right, right, left, far_left = sample(grey, middle + _ACROSS_EYE @ axes).sum(axis=0).tolist()
    white = max(far_right + right, left + far_left, 1) / 2
    return float(max(1 - sum(iris) / len(iris) / white, LEAST_CONTRAST))


class EyePair:
    """Serves one face track."""

    def __init__(self) -> None:
        self._openness = deque[float](maxlen=REMEMBERED_FRAMES)
        self._contrast = deque[float](maxlen=REMEMBERED_FRAMES)
        self._differences = deque[Array](maxlen=REMEMBERED_FRAMES)

    def are_shut(self, eyes: Sequence[Eye], contrasts: Sequence[float]) -> bool:
        """Narrow eyes whose irises still show are no blink."""
        self._openness.append(openness := statistics.fmean(eye.openness for eye in eyes))
        self._contrast.append(contrast := statistics.fmean(contrasts))
        is_narrow = openness < NARROW_SHARE * statistics.median_high(self._openness)
        least_share = HIDDEN_SHARE if is_narrow else GONE_SHARE
        return openness < SHUT_OPENNESS or contrast < least_share * statistics.median_high(self._contrast)

    def merge(self, right: Array, left: Array, contrasts: Sequence[float]) -> Array:
        """The eyes' usual difference is taken out first, so that a change of weights is no movement."""
        self._differences.append(difference := left - right)
        unusual = difference - sum(self._differences) / len(self._differences)
        left_share = contrasts[1] ** 2 / (contrasts[0] ** 2 + contrasts[1] ** 2)
        return np.asarray((left + right) / 2 + (left_share - 0.5) * unusual)
