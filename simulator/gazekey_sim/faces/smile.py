"""A smile: the mouth widens and its corners lift the cheeks."""

import functools

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey_sim.faces.model import CORNER, PIXELS_PER_MM, grid, to_pixels

# Millimetres, for a usual smile, which the mesh then measures like the London set's median one.
MOUTH_CORNER = 26, 68
REACH = 20
PULL = 5, -6  # outward and down
LOWER_LID_RISE = 2.5  # assumed; the mesh finds less on real smiles, and no more on broad ones

MOVING = slice(*(int((y - CORNER[1]) * PIXELS_PER_MM) for y in (10, 126)))  # rows; the rest stays still


@functools.cache
def _warp() -> tuple[Array, Array]:
    """Each moving pixel's place, and how far a usual smile pulls it."""
    x, y = cv2.split(points := grid(PIXELS_PER_MM)[MOVING])
    right, left = (
        np.exp(-((x - side * MOUTH_CORNER[0]) ** 2 + (y - MOUTH_CORNER[1]) ** 2) / REACH**2)
        for side in (1, -1)
    )
    pull = np.dstack([(right - left) * PULL[0], (right + left) * PULL[1]])
    return to_pixels(points, PIXELS_PER_MM), pull * PIXELS_PER_MM


def smiling(texture: Image, amount: float) -> Image:
    (places, pull), moved = _warp(), texture.copy()
    source = cv2.scaleAdd(pull, -amount, places)
    moved[MOVING] = cv2.remap(texture, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return moved
