"""Fits the face mesh, and finds out which way up the face is."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.models.networks import Networks
from gazekey.vision.crop import Region, apply, as_input, warp
from gazekey.vision.detect import MARGIN, detect
from gazekey.vision.landmarks import LEFT_EYE, OUTER_CORNER, RIGHT_EYE

MESH_PIXELS = 192
# Log odds. An upright mesh on a real face that is upside down reached 13, and never beat the right one.
SURELY_UPRIGHT = 16


class Fit(NamedTuple):
    mesh: Array  # 468 x 3, in pixels
    confidence: float  # log odds that it lies on a face

    @property
    def region(self) -> Region:
        x, y = self.mesh[:, 0], self.mesh[:, 1]
        low, high = np.array([(x.min(), y.min()), (x.max(), y.max())])
        across = self.mesh[LEFT_EYE[OUTER_CORNER], :2] - self.mesh[RIGHT_EYE[OUTER_CORNER], :2]
        return Region((low + high) / 2, (high - low).max() * MARGIN, across)


def fit_mesh(networks: Networks, image: Image, region: Region) -> Fit | None:
    to_frame = region.to_frame(MESH_PIXELS)
    points, presence = networks.mesh(as_input(warp(image, to_frame, MESH_PIXELS)))
    if not presence[0] > 0:
        return None
    points = points.reshape(-1, 3)
    mesh = np.column_stack([apply(to_frame, points), points[:, 2] * region.side / MESH_PIXELS])
    return Fit(mesh, float(presence[0]))


def find_mesh(networks: Networks, image: Image) -> Fit | None:
    """The detector finds a face that lies on its side, but takes one that is upside down for upright."""
    upright = _settle(networks, image, detect(networks, image))
    if upright and upright.confidence >= SURELY_UPRIGHT:
        return upright
    region = detect(networks, cv2.rotate(image, cv2.ROTATE_180))
    if region:
        region = replace(region, centre=image.shape[1::-1] - region.centre, across=-region.across)
    fits = [fit for fit in (upright, _settle(networks, image, region)) if fit]
    return max(fits, key=lambda fit: fit.confidence, default=None)


def _settle(networks: Networks, image: Image, detected: Region | None) -> Fit | None:
    rough = fit_mesh(networks, image, detected) if detected else None
    return fit_mesh(networks, image, rough.region) if rough else None
