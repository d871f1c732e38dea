"""Square, rotated cut-outs of a frame, as the networks take them."""

from dataclasses import dataclass

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image

WORKING_HEIGHT = 480  # more pixels cost time and add next to no accuracy
MAX_BRIGHTENING = 6.0


def shrink(image: Image) -> Image:
    scale = WORKING_HEIGHT / min(image.shape[:2])
    if scale >= 1:
        return image
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def warp(image: Image, to_frame: Array, pixels: int) -> Image:
    """`to_frame` maps the cut-out to the frame, both with pixel centres at half-integers."""
    matrix = to_frame.copy()
    matrix[:, 2] += to_frame[:, :2].sum(axis=1) / 2 - 0.5
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, matrix, (pixels, pixels), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def as_input(patch: Image) -> Array:
    """RGB in 0-1, brightened if dim: the networks learned on well-exposed pictures."""
    margin = len(patch) // 4
    level = sum(cv2.mean(patch[margin:-margin, margin:-margin])[:3]) / 3
    gain = min(max(110 / max(level, 1), 1), MAX_BRIGHTENING)
    rgb = cv2.cvtColor(cv2.convertScaleAbs(patch, alpha=gain), cv2.COLOR_BGR2RGB)
    return rgb * np.float32(1 / 255)


@dataclass(frozen=True)
class Region:
    centre: Array
    side: float
    across: Array  # the direction, in the frame, of the cut-out's rows
    mirrored: bool = False

    def to_frame(self, pixels: int) -> Array:
        x, y = self.across * (self.side / pixels / np.hypot(*self.across))
        flip = -1 if self.mirrored else 1
        linear = np.array([[x * flip, -y], [y * flip, x]])
        return np.column_stack([linear, self.centre - linear.sum(axis=1) * pixels / 2])


def apply(matrix: Array, points: Array) -> Array:
    return np.asarray(points[:, :2] @ matrix[:, :2].T + matrix[:, 2])
