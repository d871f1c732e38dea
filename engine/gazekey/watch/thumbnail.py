"""A frame at a few thousand cells, and where a head lies in it."""

from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.vision.head import Head
from gazekey.vision.track import Tracked
from gazekey.vision.view import View

CELLS = 64  # along the longer side
BLACK_LEVELS = 16  # added, so that noise in the dark is no large change
BOWED_DEG = 50  # a head that bows this far shows twice as much hair round the face


def thumbnail(frame: Image, view: View) -> Array:
    """Upright, and in logarithms, so that a change of exposure adds the same to every cell."""
    height, width = (max(round(side * CELLS / max(frame.shape[:2])), 1) for side in frame.shape[:2])
    sampled = cv2.resize(frame, (4 * width, 4 * height), interpolation=cv2.INTER_NEAREST)
    small = View(view.quarter_turns).picture(
        cv2.resize(sampled, (width, height), interpolation=cv2.INTER_AREA)
    )
    return np.asarray(cv2.log(small.astype(np.float32) + BLACK_LEVELS))


class Place(NamedTuple):
    """Of a face's middle, in cells."""

    x: float
    y: float
    cells_per_mm: float
    pitch: float  # degrees, up

    @classmethod
    def of(cls, face: Tracked, head: Head) -> "Place":
        scale = CELLS / max(face.picture.shape[:2])
        x, y = (face.mesh[:, :2].mean(axis=0) * scale).tolist()
        return cls(x, y, head.pixels_per_mm * scale, float(head.turn[1]))

    def millimetres(self, cells: Array) -> tuple[Array, Array]:
        """To the right of it and below it, for each cell."""
        rows, columns = np.ogrid[: cells.shape[0], : cells.shape[1]]
        return (columns + 0.5 - self.x) / self.cells_per_mm, (rows + 0.5 - self.y) / self.cells_per_mm

    def oval(self, cells: Array, half_width_mm: float, half_height_mm: float) -> Array:
        right, below = self.millimetres(cells)
        return np.asarray((right / half_width_mm) ** 2 + (below / half_height_mm) ** 2 < 1)

    def body(self, cells: Array) -> Array:
        """All that hair, neck and shoulders may cover."""
        right, below = self.millimetres(cells)
        bowed = 1 + max(-self.pitch, 0) / BOWED_DEG
        return np.asarray(self.oval(cells, 140 * bowed, 200 * bowed) | ((below > 90) & (abs(right) < 330)))
