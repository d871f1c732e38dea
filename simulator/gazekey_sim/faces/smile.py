"""A smile: the mouth widens and its corners lift the cheeks."""

import functools

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey_sim.faces.model import PIXELS_PER_MM, grid, to_pixels

# Millimetres, for a full smile. Assumed.
MOUTH_CORNER = 26, 68
REACH = 20
PULL = 5, -6  # outward and down
LOWER_LID_RISE = 2.5


@functools.cache
def _pull() -> Array:
    x, y = cv2.split(grid(PIXELS_PER_MM))
    right, left = (
        np.exp(-((x - side * MOUTH_CORNER[0]) ** 2 + (y - MOUTH_CORNER[1]) ** 2) / REACH**2)
        for side in (1, -1)
    )
    return np.dstack([(right - left) * PULL[0], (right + left) * PULL[1]])


@functools.cache
def _texels() -> Array:
    return to_pixels(grid(PIXELS_PER_MM), PIXELS_PER_MM)


def smiling(texture: Image, amount: float) -> Image:
    source = cv2.scaleAdd(_pull(), -amount * PIXELS_PER_MM, _texels())
    return cv2.remap(texture, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
