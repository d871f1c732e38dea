"""Paints one eye into a face's texture: lids that move, and an eyeball traced from the camera."""

from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.vision.landmarks import INNER_CORNER, LOWER_LID, OUTER_CORNER, UPPER_LID
from gazekey_sim.faces.model import CORNER, PIXELS_PER_MM, Face, skin_colour, to_pixels

# Millimetres.
IRIS_PLANE = 10.5
CORNEA_CENTRE = 5.3
IRIS_RADIUS = 5.9
LID_SKIN = 9.0  # how far from its edge a lid drags the skin along
LASHES = 2.0  # these ride on the upper lid, unstretched
UNFOLDING = 2.0, 6.0  # the fall of the upper lid over which it unfolds
PATCH_HALF = np.array([19, 18])


class Lids(NamedTuple):
    droop: float  # of the upper lid, in millimetres; the lower lid goes a third as far
    rise: float  # of the lower lid alone
    blink: float  # 1 is shut


class Eyeball:
    def __init__(self, face: Face, side: int) -> None:
        low = to_pixels(face.pupils[side] - PATCH_HALF, PIXELS_PER_MM).astype(int)
        width, height = (PATCH_HALF * 2 * PIXELS_PER_MM).tolist()
        self.patch = np.s_[low[1] : low[1] + height, low[0] : low[0] + width, :3]
        self._skin = face.texture[self.patch].astype(np.float32)
        self._x = ((np.arange(width) + low[0] + 0.5) / PIXELS_PER_MM + CORNER[0]).astype(np.float32)
        self._y = ((np.arange(height) + low[1] + 0.5) / PIXELS_PER_MM + CORNER[1]).astype(np.float32)[:, None]
        self._columns = np.tile(np.arange(width, dtype=np.float32), (height, 1))
        x, y = np.broadcast_arrays(self._x, self._y)
        z = cv2.remap(face.depth, to_pixels(np.dstack([x, y]), 1), None, cv2.INTER_LINEAR)
        self._points = np.stack([x, y, z])
        self.centre = np.append(face.pupils[side], z[height // 2, width // 2] + face.eyeball_depth_mm)

        lids = face.lids[side]
        self._upper, self._lower = (self._edge(lids, lid) for lid in (UPPER_LID, LOWER_LID))
        gap = np.maximum(self._lower - self._upper, 0)
        self.opening_mm = float(gap.max())
        self._arch = gap / self.opening_mm
        self._lid_skin = np.full_like(self._skin, 0.85 * skin_colour(face.texture))
        white = np.array([140, 140, 150]) + 0.22 * skin_colour(face.texture)
        off_centre = np.hypot(self._x - self.centre[0], self._y - self.centre[1]) / 15
        self._white = (1 - 0.4 * off_centre.clip(0, 1) ** 2).astype(np.float32)
        # What an eyeball is mixed from: its white, its iris, and grey for pupil and glint.
        self._colours = np.column_stack([white, face.iris_colour, np.ones(3)]).astype(np.float32)

    def _edge(self, lids: Array, lid: slice) -> Array:
        points = np.vstack([lids[[OUTER_CORNER, INNER_CORNER]], lids[lid]])
        x, y = points[points[:, 0].argsort()].T
        return np.asarray(np.interp(self._x, x, y), np.float32)

    def paint(self, direction: Array, camera: Array, lids: Lids, pupil_mm: float) -> Image:
        lower = self._lower + self._arch * np.float32(lids.droop / 3 - lids.rise)
        upper = np.minimum(self._upper + self._arch * np.float32(lids.droop), lower)
        upper += np.float32(lids.blink) * (lower - upper)
        skin = self._dragged_skin(upper, lower)
        rows = slice(*np.searchsorted(self._y[:, 0], (upper.min() - 0.5, lower.max() + 0.5)))
        y = self._y[rows]
        inside = _ramp(y - upper) * _ramp(lower - y) * _ramp(lower - upper - 0.3)
        shadow = 1 - 0.65 * np.exp(-np.maximum(y - upper, 0) / 1.3)
        shares = [each * shadow for each in self._trace(rows, direction, camera, pupil_mm)]
        ball = cv2.transform(cv2.merge(shares), self._colours)
        skin[rows] = cv2.blendLinear(ball, skin[rows], inside, 1 - inside)
        return cv2.convertScaleAbs(skin)

    def _dragged_skin(self, upper: Array, lower: Array) -> Array:
        top, bottom, fall = self._upper - LID_SKIN, self._lower + LID_SKIN, upper - self._upper
        above = _unit((self._y - top) / np.maximum(upper - LASHES - top, 1)) * fall
        below = _unit((bottom - self._y) / (bottom - lower)) * (lower - self._lower)
        source = self._y - np.where(self._y < (upper + lower) / 2, above, below)
        rows = (source - self._y[0]) * PIXELS_PER_MM
        skin = cv2.remap(self._skin, self._columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        if fall.max() < UNFOLDING[0]:
            return skin
        # A lid that comes down unfolds: it shows plain skin, not its own crease's shadow drawn out.
        unfolded = _ramp(self._y - self._upper + LASHES, 6) * _ramp(upper - LASHES / 2 - self._y, LASHES)
        unfolded *= np.interp(fall, UNFOLDING, (0, 0.75))
        return cv2.blendLinear(self._lid_skin, skin, unfolded, 1 - unfolded)

    def _trace(self, rows: slice, direction: Array, camera: Array, pupil_mm: float) -> list[Array]:
        """The shares of white, iris and grey at each point."""
        rays = self._points[:, rows].reshape(3, -1) - camera.astype(np.float32)[:, None]

        def miss(point: Array, normal: Array) -> Array:
            """How far from `point` each ray crosses the plane through it."""
            aim, normal = (point - camera).astype(np.float32), normal.astype(np.float32)
            beside = rays * (aim @ normal / (normal @ rays)) - aim[:, None]
            return np.asarray(np.sqrt((beside * beside).sum(axis=0))).reshape(-1, len(self._x))

        radius = miss(self.centre + direction * IRIS_PLANE, direction)
        iris, pupil = _ramp(IRIS_RADIUS - radius, 0.9), _ramp(np.float32(pupil_mm / 2) - radius)
        off_glint = miss(self.centre + direction * CORNEA_CENTRE - (0, 1, 0), camera - self.centre)
        glint = np.exp(-np.minimum((off_glint / 0.5) ** 2, 20))
        clear = (1 - pupil) * (1 - glint)
        darker_rim = 1 - 0.4 * (np.minimum(radius / IRIS_RADIUS, 1) ** 2) ** 2
        grey = 12 * pupil * (1 - glint) + 225 * glint
        return [self._white[rows] * (1 - iris) * clear, darker_rim * iris * clear, grey]


def _ramp(depth_inside: Array, softness: float = 0.6) -> Array:
    return _unit(depth_inside / softness + 0.5)


def _unit(values: Array) -> Array:
    return np.asarray(np.minimum(np.maximum(values, 0), 1))  # twice as quick as clip, on so few
