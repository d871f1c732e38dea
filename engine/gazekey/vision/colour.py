"""How green or violet the light on a face is."""

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.vision.crop import warp
from gazekey.vision.head import Head

CELL_MM, CELLS = 2.5, 56
CORNER_MM = np.array([-70, -45])  # from between the eyes
FEATURE_CELLS = 3
GAMMA = 2.2

_x, _y = np.meshgrid(*(corner + (np.arange(CELLS) + 0.5) * CELL_MM for corner in CORNER_MM))
# They mirror the screen. Many reach over the brows, and they slip down the nose.
_LENSES = (_y > np.where(abs(_x) > 8, -24, -15)) & (_y < np.where(abs(_x) > 12, 33, 20))
FACE = ((_x / 50) ** 2 + ((_y - 20) / 66) ** 2 < 1) & ~_LENSES
_INSIDE = FACE[..., None].astype(np.float32)
_MEAN = _INSIDE.ravel() / _INSIDE.sum()
_COVER = cv2.GaussianBlur(_INSIDE, (0, 0), FEATURE_CELLS)[..., None] + np.float32(1e-6)


def face_colour(image: Image, head: Head) -> Array | None:
    """The greenness of the skin, and of the contrast between skin and features. None without colour.

    Light that falls on a face scales its light and dark parts alike, so both move together. Light that
    glass mirrors in front of a picture adds the same to every part, and leaves the contrast alone.
    """
    axes = head.axes[:2, :2].T * head.pixels_per_mm
    chip = warp(
        image, np.column_stack([axes * CELL_MM / 2, head.lids_centre[:2] + axes @ CORNER_MM]), 2 * CELLS
    )
    if (chip[..., 0] == chip[..., 1]).all():
        return None
    cells = cv2.resize(chip.astype(np.float32), (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    linear = cv2.pow(cells + 1, GAMMA)
    around = cv2.GaussianBlur(linear * _INSIDE, (0, 0), FEATURE_CELLS) / _COVER + 1  # no window behind counts
    detail = (linear - around) / (around @ np.ones((3, 1), np.float32))
    features = detail @ np.ones(3, np.float32)
    # Nostrils and lips are dark on both sides. A side lamp's shadows are not, and act as a veil.
    features = np.maximum(features, features[:, ::-1]).clip(None, 0)
    skin, contrast = _MEAN @ cells.reshape(-1, 3), (features * FACE).ravel() @ detail.reshape(-1, 3)
    return np.array([_greenness(skin), _greenness(contrast) / GAMMA])


def _greenness(bgr: Array) -> float:
    blue, green, red = np.log(np.maximum(bgr, 1e-6))
    return float(green - (blue + red) / 2)
