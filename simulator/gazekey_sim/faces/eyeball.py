"""Paints one eye into a face's texture: lids that move, and an eyeball traced from the camera."""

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
PATCH_HALF = np.array([19, 18])


class Eyeball:
    def __init__(self, face: Face, side: int) -> None:
        low = to_pixels(face.pupils[side] - PATCH_HALF, PIXELS_PER_MM).astype(int)
        width, height = (PATCH_HALF * 2 * PIXELS_PER_MM).tolist()
        self.patch = np.s_[low[1] : low[1] + height, low[0] : low[0] + width, :3]
        self._skin = face.texture[self.patch].astype(np.float32)
        self._x = ((np.arange(width) + low[0] + 0.5) / PIXELS_PER_MM + CORNER[0]).astype(np.float32)
        self._y = ((np.arange(height) + low[1] + 0.5) / PIXELS_PER_MM + CORNER[1]).astype(np.float32)[:, None]
        self._columns = np.tile(np.arange(width, dtype=np.float32), (height, 1))
        self._z = cv2.remap(
            face.depth, to_pixels(np.dstack(np.broadcast_arrays(self._x, self._y)), 1), None, 1
        )
        self.centre = np.append(face.pupils[side], self._z[height // 2, width // 2] + face.eyeball_depth_mm)

        lids = face.lids[side]
        self._upper, self._lower = (self._edge(lids, lid) for lid in (UPPER_LID, LOWER_LID))
        gap = np.maximum(self._lower - self._upper, 0)
        self._arch = gap / gap.max()
        self._lid_skin = np.full_like(self._skin, 0.85 * skin_colour(face.texture))
        self._iris = face.iris_colour.astype(np.float32)
        white = np.array([140, 140, 150]) + 0.22 * skin_colour(face.texture)
        off_centre = np.hypot(self._x - self.centre[0], self._y - self.centre[1]) / 15
        self._white = (white * (1 - 0.4 * off_centre.clip(0, 1)[..., None] ** 2)).astype(np.float32)

    def _edge(self, lids: Array, lid: slice) -> Array:
        points = np.vstack([lids[[OUTER_CORNER, INNER_CORNER]], lids[lid]])
        x, y = points[points[:, 0].argsort()].T
        return np.asarray(np.interp(self._x, x, y), np.float32)

    def paint(self, direction: Array, camera: Array, droop: float, blink: float, pupil_mm: float) -> Image:
        """`droop` lowers the upper lid, in millimetres; the lower lid goes a third as far."""
        lower = self._lower + self._arch * np.float32(droop / 3)
        upper = np.minimum(self._upper + self._arch * np.float32(droop), lower)
        upper += np.float32(blink) * (lower - upper)
        skin = self._dragged_skin(upper, lower)
        rows = slice(*np.searchsorted(self._y[:, 0], (upper.min() - 0.5, lower.max() + 0.5)))
        y = self._y[rows]
        inside = _ramp(y - upper) * _ramp(lower - y) * _ramp(lower - upper - 0.3)
        shadow = 1 - 0.65 * np.exp(-np.maximum(y - upper, 0) / 1.3)
        ball = self._trace(rows, direction, camera, pupil_mm) * shadow[..., None]
        skin[rows] += (ball - skin[rows]) * inside[..., None]
        return np.asarray(skin.clip(0, 255), np.uint8)

    def _dragged_skin(self, upper: Array, lower: Array) -> Array:
        top, bottom = self._upper - LID_SKIN, self._lower + LID_SKIN
        above = np.clip((self._y - top) / np.maximum(upper - LASHES - top, 1), 0, 1) * (upper - self._upper)
        below = np.clip((bottom - self._y) / (bottom - lower), 0, 1) * (lower - self._lower)
        source = self._y - np.where(self._y < (upper + lower) / 2, above, below)
        rows = (source - self._y[0]) * PIXELS_PER_MM
        skin = cv2.remap(self._skin, self._columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        # A lid that comes down unfolds: it shows plain skin, not its own crease's shadow drawn out.
        unfolded = _ramp(self._y - self._upper + LASHES, 6) * _ramp(upper - LASHES / 2 - self._y, LASHES)
        unfolded *= 0.75 * _ramp(upper - self._upper - 4, 4)
        return cv2.blendLinear(self._lid_skin, skin, unfolded, 1 - unfolded)

    def _trace(self, rows: slice, direction: Array, camera: Array, pupil_mm: float) -> Array:
        x, y, z = camera.astype(np.float32)
        rays = np.stack(np.broadcast_arrays(self._x - x, self._y[rows] - y, self._z[rows] - z))

        def miss(point: Array, normal: Array) -> Array:
            """How far from `point` each ray crosses the plane through it."""
            aim, normal = (point - camera).astype(np.float32), normal.astype(np.float32)
            crossing = rays * (aim @ normal / np.einsum("i,ijk->jk", normal, rays))
            return np.asarray(np.sqrt(((crossing - aim[:, None, None]) ** 2).sum(axis=0))[..., None])

        radius = miss(self.centre + direction * IRIS_PLANE, direction)
        iris = self._iris * (1 - 0.4 * np.minimum(radius / IRIS_RADIUS, 1) ** 4)
        colour = self._white[rows] + (iris - self._white[rows]) * _ramp(IRIS_RADIUS - radius, 0.9)
        colour += (12 - colour) * _ramp(np.float32(pupil_mm / 2) - radius)
        glint = miss(self.centre + direction * CORNEA_CENTRE - (0, 1, 0), camera - self.centre)
        return np.asarray(colour + (225 - colour) * np.exp(-np.minimum((glint / 0.5) ** 2, 20)))


def _ramp(depth_inside: Array, softness: float = 0.6) -> Array:
    return np.asarray(np.clip(depth_inside / softness + 0.5, 0, 1))
