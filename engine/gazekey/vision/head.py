"""Where the head is, and where the eyeballs' centres are within it.

The mesh alone will not do for the second: one degree of gaze is a fifth of a pixel, and the mesh
jitters by more and is dragged along by the iris. So the skin around the eyes is aligned, pixel by
pixel, with a key frame.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.sample import Relief
from gazekey.vision.landmarks import (
    FOREHEAD,
    LEFT_EYE,
    LEFT_SIDE,
    MESH_POINTS,
    MIDFACE,
    NOSE_RIDGE,
    RIGHT_EYE,
    RIGHT_SIDE,
)

SIDE_TO_SIDE_MM = 106.5  # between the means of LEFT_SIDE and RIGHT_SIDE, for eyes 63 mm apart
EYEBALL_DEPTH_MM = 6.0  # behind the lids' mean; calibration learns each person's own
RIGID = LEFT_SIDE + RIGHT_SIDE + FOREHEAD + MIDFACE + NOSE_RIDGE
ITERATIONS = 4
NEW_KEY_DEG = 25
LOST_MM = 4  # this far from the mesh's estimate, the alignment has slipped


def _skin_points() -> Array:
    """Nose and cheeks in millimetres from between the eyes. Brows and lids move too freely."""
    across, down = (axis.ravel() for axis in np.meshgrid(np.arange(-52, 53, 1.6), np.arange(-5, 42, 1.6)))
    outside = ((abs(across) - 32) / 19.5) ** 2 + (down / 9.5) ** 2 > 1
    return np.asarray(np.column_stack([across, down])[outside])


def _mean_of(points: list[int]) -> Array:
    return np.bincount(points, minlength=MESH_POINTS) / len(points)


_FROM_MESH = np.array(
    [
        _mean_of(LEFT_SIDE) - _mean_of(RIGHT_SIDE),
        _mean_of(MIDFACE) - _mean_of(FOREHEAD),
        _mean_of(RIGHT_EYE + LEFT_EYE),
    ]
)
SKIN = _skin_points()
# How paper can bend. A face's relief is what these leave over: above all, the nose.
BENDS = np.column_stack([SKIN**2, SKIN.prod(axis=1)]) / 160


@dataclass(frozen=True)
class Head:
    axes: Array  # rows: toward the picture's right, down and away, turning with the head
    pixels_per_mm: float
    lids_centre: Array

    @classmethod
    def of(cls, mesh: Array) -> "Head":
        across, down, lids_centre = _FROM_MESH @ mesh
        width = math.hypot(*across)
        across /= width
        down -= across * (across @ down)
        down /= math.hypot(*down)
        (x, y, z), (u, v, w) = across, down
        away = y * w - z * v, z * u - x * w, x * v - y * u  # np.cross would take longer than all the rest
        return cls(np.array([across, down, away]), width / SIDE_TO_SIDE_MM, lids_centre)

    @property
    def turn(self) -> Array:
        """Degrees to the person's right and up."""
        return np.asarray(np.degrees(np.arcsin(self.axes[2, :2])))

    @property
    def eyeball_centre(self) -> Array:
        """Midway between the two, by the mesh."""
        return np.asarray(self.lids_centre + self.axes[2] * EYEBALL_DEPTH_MM * self.pixels_per_mm)


class Anchored(NamedTuple):
    centre: Array  # midway between the eyeballs' centres, in pixels
    relief: Relief | None = None


class _KeyFrame:
    def __init__(self, grey: Array, mesh: Array, head: Head) -> None:
        self.turn = head.turn
        self._scale = head.pixels_per_mm
        self._centre = head.eyeball_centre
        self._rigid = mesh[RIGID, :2]
        self._from_mesh = np.linalg.pinv(self._terms(mesh[RIGID]))
        self._points = head.lids_centre[:2] + SKIN @ head.axes[:2, :2] * self._scale
        rigid = self._terms(np.column_stack([self._points, _depth_at(self._points, mesh, self._scale)]))
        self._basis = np.column_stack([rigid, BENDS * self._scale])
        self._as_sheet = np.linalg.pinv(self._basis * (np.arange(self._basis.shape[1]) != 2)) @ rigid
        detail = _Detail(grey, self._points, self._scale)
        self._pattern = detail.at(self._points)
        slopes = [detail.at(self._points + step) - detail.at(self._points - step) for step in np.eye(2) / 2]
        moves = self._basis[:, :, None] * np.transpose(slopes)[:, None]
        self._jacobian = np.column_stack([self._pattern, moves.reshape(len(SKIN), -1)]).T.copy()

    def _terms(self, points: Array) -> Array:
        """A rigid body's points move by a linear function of x, y and z: this plus a constant."""
        return np.column_stack([points - self._centre, np.ones(len(points))])

    def align(self, grey: Array, mesh: Array, *, relief: bool) -> Anchored | None:
        guess = self._from_mesh @ (mesh[RIGID, :2] - self._rigid)
        detail = _Detail(grey, self._points + self._basis[:, :4] @ guess, self._scale)
        motion = self._refine(detail, guess)
        if np.hypot(*(motion[3] - guess[3])) > LOST_MM * self._scale:
            return None
        anchored = Anchored(self._centre[:2] + motion[3])
        if not relief:
            return anchored
        # From the nearest bent sheet, so that a fit which gets stuck shows no relief.
        bent = self._refine(detail, self._as_sheet @ motion)
        return anchored._replace(relief=Relief(math.degrees(motion[2, 0]), math.degrees(bent[2, 0])))

    def _refine(self, detail: "_Detail", motion: Array) -> Array:
        """Gauss-Newton, over as many terms of the basis as `motion` has rows."""
        basis, jacobian = self._basis[:, : len(motion)], self._jacobian[: 1 + motion.size]
        for _ in range(ITERATIONS):
            error = detail.at(self._points + basis @ motion) - self._pattern
            trust = 1 / (1 + (error / (3 * np.abs(error).mean() + 1e-9)) ** 2)  # hair and glare move alone
            weighted = jacobian * trust
            step = np.linalg.solve(weighted @ jacobian.T + 1e-9 * np.eye(len(weighted)), weighted @ error)
            motion = motion - step[1:].reshape(-1, 2)
        return motion


class HeadAnchor:
    """Serves one face track."""

    def __init__(self) -> None:
        self._key: _KeyFrame | None = None

    def locate(self, grey: Array, mesh: Array, head: Head, *, relief: bool = False) -> Anchored:
        near = self._key and np.hypot(*(head.turn - self._key.turn)) < NEW_KEY_DEG
        if self._key and near and (aligned := self._key.align(grey, mesh, relief=relief)):
            return aligned
        # Start afresh from the mesh: errors would pile up along a chain of key frames.
        self._key = _KeyFrame(grey, mesh, head)
        return Anchored(head.eyeball_centre[:2])


class _Detail:
    """The picture around some points, band-passed in log space so that shading drops out."""

    def __init__(self, grey: Array, points: Array, pixels_per_mm: float) -> None:
        x_and_y = points.T.copy()  # NumPy is slow along a short axis
        margin, last = 12 * pixels_per_mm, np.array(grey.shape[::-1]) - 1
        self._low = (x_and_y.min(axis=1) - margin).clip(0, last).astype(int)
        right, bottom = (x_and_y.max(axis=1) + margin).clip(0, last).astype(int) + 1
        patch = np.log(grey[self._low[1] : bottom, self._low[0] : right] + np.float32(8))
        fine, coarse = (cv2.GaussianBlur(patch, (0, 0), mm * pixels_per_mm) for mm in (0.9, 4.5))
        self._band = fine - coarse

    def at(self, points: Array) -> Array:
        return sample(self._band, points[None] - self._low).ravel()


def sample(image: Array, points: Array, interpolation: int = cv2.INTER_LINEAR) -> Array:
    """`image` at a grid of points, with pixel centres at half-integers."""
    where = (points - 0.5).astype(np.float32)
    return cv2.remap(image, where, None, interpolation, borderMode=cv2.BORDER_REPLICATE)


def _depth_at(points: Array, mesh: Array, pixels_per_mm: float) -> Array:
    near, flat = ((each - mesh[0, :2]).astype(np.float32) for each in (points, mesh[:, :2]))
    squared = (near**2).sum(axis=1)[:, None] + (flat**2).sum(axis=1) - 2 * near @ flat.T
    weights = np.exp(-np.minimum(squared / np.float32(2 * (4 * pixels_per_mm) ** 2), 60))
    return np.asarray(weights @ mesh[:, 2].astype(np.float32) / weights.sum(axis=1))
