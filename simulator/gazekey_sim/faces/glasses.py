"""Glasses: rims, and the screen's reflection, which slides as the head turns. They do not refract."""

import zlib

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey_sim.faces.model import PIXELS_PER_MM, Face, grid
from gazekey_sim.video.room_light import GAMMA, Glow

# Millimetres.
BAND = (-22, 26)  # of the face, from brow to cheek
LENS_HALF = (23, 28), (14, 21)  # least and most: across, then down
RIM = 0.8, 2.2
GLARE_HALF = np.array([7, 4])
GLARE_PER_DEGREE = 1.2
SQUARENESS = 2.0, 5.0
RIM_COLOURS = ((35, 32, 30), (35, 32, 30), (30, 50, 85), (150, 150, 150), (90, 150, 185))
GLARE_COLOUR = np.array([255, 235, 215])  # of the room, while the screen is dark


class Glasses:
    """Each face has its own pair."""

    def __init__(self, face: Face) -> None:
        taste = np.random.default_rng(
            zlib.crc32(face.pupils.round(3).tobytes() + face.lids.round(1).tobytes())
        )
        wide, high, rim, power = (taste.uniform(*each) for each in (*LENS_HALF, RIM, SQUARENESS))
        self._rim_colour, self._glare = taste.choice(RIM_COLOURS), face.glare
        points = grid(PIXELS_PER_MM)
        self._rows = slice(*np.searchsorted(points[:, 0, 1], BAND))
        x, y = points[self._rows].transpose(2, 0, 1)
        centre = face.pupils.astype(np.float32)[(x > 0).astype(int) ^ int(face.pupils[0, 0] > 0)]
        self._x, self._y = x - centre[..., 0], y - centre[..., 1] - 2
        outside = ((abs(self._x / wide) ** power + abs(self._y / high) ** power) ** (1 / power) - 1) * high
        bridge = np.where(outside > 0, np.abs(self._y + 7), np.inf)  # and the arms
        self._rim = np.clip(rim - np.minimum(np.abs(outside), bridge), 0, 1).astype(np.float32)
        self._lens = (outside < 0).astype(np.float32)

    def put_on(self, texture: Image, turn: Array, glow: Glow | None = None) -> Image:
        """Without `glow` they are printed, and reflect nothing."""
        pitch, yaw, _ = (GLARE_PER_DEGREE * turn).tolist()
        wide, high = GLARE_HALF.tolist()
        beyond = np.maximum(np.abs(self._x - yaw) - wide, np.abs(self._y + pitch) - high)
        glare = (self._glare if glow else 0) * self._lens * np.clip(0.5 - beyond / 2, 0, 1)
        reflected = 255 * glow.colour ** (1 / GAMMA) if glow and glow.colour.any() else GLARE_COLOUR
        worn = texture.copy()
        band = worn[self._rows, :, :3].copy()
        for colour, cover in ((reflected, glare), (self._rim_colour, self._rim)):
            plain = np.tile(colour.astype(np.uint8), (band.shape[1], 1))[None].repeat(len(band), axis=0)
            band = cv2.blendLinear(plain, band, cover, 1 - cover)
        worn[self._rows, :, :3] = band
        return worn
