"""What the two networks are shown of a frame."""

from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.vision.crop import Region, warp
from gazekey.vision.head import Head
from gazekey.vision.landmarks import EYES, INNER_CORNER, OUTER_CORNER
from gazekey.vision.observer import FOCAL_LENGTH

GRID = 25
FACE_MM, EYE_MM = 160, 40  # the sides of the cut-outs
HEAD_MM, HEAD_BELOW_EYES_MM = 125, 25  # little of the wall, which would tell rooms apart
HEAD_CATCH_UP = 0.04  # a frame: so slowly that the head moves within its cut-out
LEVEL = np.array([1.0, 0.0])


class Crops(NamedTuple):
    """iTracker's inputs. Right and left are the person's own."""

    face: Image
    right_eye: Image
    left_eye: Image
    grid: Array  # 1 where the face covers the frame
    distance_cm: Array

    @classmethod
    def of(cls, image: Image, mesh: Array, pixels: int) -> "Crops":
        scale = Head.of(mesh).pixels_per_mm
        face = Region(mesh[:, :2].mean(axis=0), FACE_MM * scale, LEVEL)
        right, left = (
            Region(mesh[[eye[OUTER_CORNER], eye[INNER_CORNER]], :2].mean(axis=0), EYE_MM * scale, LEVEL)
            for eye in EYES
        )
        cell = np.array(image.shape[1::-1]) / GRID
        low = np.round((face.centre - face.side / 2) / cell)
        high = low + np.round(face.side / cell)
        columns, rows = ((np.arange(GRID) >= low[axis]) & (np.arange(GRID) < high[axis]) for axis in (0, 1))
        grid = np.outer(rows, columns).astype(np.uint8)
        side = np.sqrt(max(int(grid.sum()), 1) * cell.prod())
        distance = np.array(FOCAL_LENGTH * min(image.shape[:2]) * FACE_MM / 10 / side, np.float32)
        return cls(
            _cut(image, face, pixels), _cut(image, right, pixels), _cut(image, left, pixels), grid, distance
        )


class HeadView:
    """PredNet's input: the head in grey from 0 to 1, without the shading of the room's light."""

    def __init__(self, pixels: int) -> None:
        self._pixels = pixels
        self._place: Array | None = None

    def cut(self, image: Image, mesh: Array) -> Array:
        head = Head.of(mesh)
        now = np.array([head.lids_centre[:2], head.axes[0, :2] * head.pixels_per_mm])
        self._place = now if self._place is None else self._place + HEAD_CATCH_UP * (now - self._place)
        eyes, across = self._place
        centre = eyes + HEAD_BELOW_EYES_MM * across[::-1] * (-1, 1)
        region = Region(centre, HEAD_MM * np.hypot(*across), across)
        grey = _cut(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.float32), region, self._pixels)
        shading = cv2.GaussianBlur(grey, (0, 0), self._pixels / 12)
        return np.asarray(np.minimum(0.5 * grey / (shading + 1), 1))


def _cut(image: Array, region: Region, pixels: int) -> Array:
    """Averaged down, since a warp alone would skip pixels."""
    fine = pixels * max(round(region.side / pixels), 1)
    return cv2.resize(
        warp(image, region.to_frame(fine), fine), (pixels, pixels), interpolation=cv2.INTER_AREA
    )
