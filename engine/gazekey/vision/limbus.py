"""Sharpens the iris model's estimate by fitting a circle to the iris's edge.

The model leans toward the middle of the eye and is pulled by the lids; the edge itself is not.
"""

import cv2
import numpy as np

from gazekey.common.arrays import Array
from gazekey.vision.eyes import Eye
from gazekey.vision.head import Head, sample
from gazekey.vision.landmarks import INNER_CORNER, LOWER_LID, OUTER_CORNER, UPPER_LID

# Millimetres.
IRIS_RADIUS = 5.9
LID_CLEARANCE = 1.4
SEARCH = np.arange(-2.25, 2.26, 0.25)

_ARC = np.radians(np.linspace(-30, 60, 12))  # below the horizontal: the upper lid hides the top
_ANGLES = np.concatenate([_ARC, np.pi - _ARC])
RAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_MIDPOINTS = (SEARCH[1:] + SEARCH[:-1]) / 2
_NEARNESS = np.exp(-((_MIDPOINTS / 1.6) ** 2) / 2)
_TERMS = np.column_stack([RAYS, np.ones(len(RAYS))])
# Where little edge shows, these hold the centre and the radius near their first estimates.
_STIFFNESS = np.diag([0.02, 0.1, 1.0])


def iris_centre(grey: Array, eye: Eye, head: Head) -> Array:
    x, y = head.axes[0, :2] / np.hypot(*head.axes[0, :2])
    level = np.array([[x, y], [-y, x]])
    lids = (eye.lids - eye.iris) @ level.T / head.pixels_per_mm
    upper, lower = (_curve(lids, lid) for lid in (UPPER_LID, LOWER_LID))
    fit = np.zeros(3)  # changes to the centre and the radius
    for _ in range(2):
        radius = IRIS_RADIUS + fit[2]
        points = fit[:2] + RAYS[:, None] * (radius + SEARCH)[:, None]
        profiles = sample(grey, points @ level * head.pixels_per_mm + eye.iris, cv2.INTER_CUBIC)
        rise = np.maximum(np.diff(profiles, axis=1), 0) * _NEARNESS
        offsets = rise**2 @ _MIDPOINTS / ((rise**2).sum(axis=1) + 1e-6)
        across, down = (fit[:2] + RAYS * (radius + offsets)[:, None]).T
        clearance = np.minimum(down - np.interp(across, *upper), np.interp(across, *lower) - down)
        trust = rise.max(axis=1) / (rise.max() + 1e-6) * np.clip(clearance - LID_CLEARANCE + 0.5, 0, 1)
        weighted = _TERMS.T * trust
        fit += np.linalg.solve(weighted @ _TERMS + _STIFFNESS, weighted @ offsets - _STIFFNESS @ fit)
    return np.asarray(eye.iris + fit[:2] @ level * head.pixels_per_mm)


def _curve(lids: Array, lid: slice) -> Array:
    points = np.vstack([lids[[OUTER_CORNER, INNER_CORNER]], lids[lid]])
    return np.asarray(points[points[:, 0].argsort()].T)
