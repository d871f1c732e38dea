"""Glasses: dark rims, and the screen's reflection, which slides as the head turns. They do not refract."""

import cv2
import numpy as np

from gazekey.arrays import Array, Image
from gazekey_sim.faces.model import PIXELS_PER_MM, Face, grid

# Millimetres.
BAND = (-22, 26)  # of the face, from brow to cheek
LENS_HALF = np.array([26, 18])
RIM = 1.6
GLARE_HALF = np.array([7, 4])
GLARE_PER_DEGREE = 1.2
RIM_COLOUR, GLARE_COLOUR = (35, 32, 30), (255, 235, 215)
GLARE_STRENGTH = 0.3


class Glasses:
    def __init__(self, face: Face) -> None:
        points = grid(PIXELS_PER_MM)
        self._rows = slice(*np.searchsorted(points[:, 0, 1], BAND))
        x, y = points[self._rows].transpose(2, 0, 1)
        centre = face.pupils.astype(np.float32)[(x > 0).astype(int) ^ int(face.pupils[0, 0] > 0)]
        self._x, self._y = x - centre[..., 0], y - centre[..., 1] - 2
        outside = (((self._x / LENS_HALF[0]) ** 4 + (self._y / LENS_HALF[1]) ** 4) ** 0.25 - 1) * LENS_HALF[1]
        bridge = np.where(outside > 0, np.abs(self._y + 7), np.inf)  # and the arms
        self._rim = np.clip(RIM - np.minimum(np.abs(outside), bridge), 0, 1).astype(np.float32)
        self._lens = (outside < 0).astype(np.float32)

    def put_on(self, texture: Image, turn: Array) -> Image:
        pitch, yaw, _ = (GLARE_PER_DEGREE * turn).tolist()
        wide, high = GLARE_HALF.tolist()
        beyond = np.maximum(np.abs(self._x - yaw) - wide, np.abs(self._y + pitch) - high)
        glare = GLARE_STRENGTH * self._lens * np.clip(0.5 - beyond / 2, 0, 1)
        worn = texture.copy()
        band = worn[self._rows, :, :3].copy()
        for colour, cover in ((GLARE_COLOUR, glare), (RIM_COLOUR, self._rim)):
            band = cv2.blendLinear(np.full_like(band, colour), band, cover, 1 - cover)
        worn[self._rows, :, :3] = band
        return worn
