"""A textured surface that turns with the head: a face, a mask or a sheet of paper.

Camera coordinates are millimetres from the lens: x to the right of the picture, y down, z away.
"""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey_sim.faces.model import CORNER, EXTENT, PIXELS_PER_MM, to_pixels

WIDTH, HEIGHT = 640, 480
FOCAL_PIXELS = 600
TRACE_STEP = 4  # pixels between traced rays; the surface is smooth between them
SUPERSAMPLING = 2
WHOLE = np.array([(*(CORNER + EXTENT * (right, low)), 40) for right in (0, 1) for low in (0, 1)])


class Placement(NamedTuple):
    """From head to camera coordinates, and the light there."""

    rotation: Array
    origin: Array
    shade: Callable[[Array], Array]  # from normals to BGR factors

    @property
    def camera(self) -> Array:
        """In head coordinates."""
        return np.asarray(-self.origin @ self.rotation)


class Relief:
    def __init__(self, texture: Image, depth: Array) -> None:
        """As a `Face` has them."""
        self.texture, self._depth = texture, depth.astype(np.float32)
        down, across = np.gradient(self._depth)
        normals = np.dstack([across, down, -np.ones_like(across)])
        self._normals = normals / np.linalg.norm(normals, axis=2, keepdims=True)

    def draw(self, frame: Image, placement: Placement, within: Array = WHOLE) -> None:
        """`within` are the corners of what may show, in head coordinates."""
        outline = project(within @ placement.rotation.T + placement.origin) // TRACE_STEP * TRACE_STEP
        (left, top), (right, bottom) = (
            corner.clip(0, (WIDTH, HEIGHT)).astype(int) for corner in (outline.min(0), outline.max(0))
        )
        if right > left and bottom > top:
            surface = self._trace(range(left, right, TRACE_STEP), range(top, bottom, TRACE_STEP), placement)
            self._paint(frame[top:bottom, left:right], surface, placement)

    def _trace(self, columns: range, rows: range, placement: Placement) -> Array:
        """Where each ray meets the surface, in pixels of the depth map."""
        x, y = np.meshgrid(np.array(columns) - WIDTH / 2, np.array(rows) - HEIGHT / 2)
        rays = np.dstack([x + TRACE_STEP / 2, y + TRACE_STEP / 2, np.full_like(x, FOCAL_PIXELS)])
        rays, camera = rays @ placement.rotation, placement.camera
        slope = (rays[..., :2] / rays[..., 2:]).astype(np.float32)
        at_zero = to_pixels(camera[:2] - camera[2] * slope, 1)
        depth = np.zeros((*x.shape, 1), np.float32)
        for _ in range(7):  # damped, since steep sides would make it swing
            depth += 0.7 * (_sample(self._depth, at_zero + depth * slope)[..., None] - depth)
        return np.asarray(at_zero + depth * slope)

    def _paint(self, canvas: Image, surface: Array, placement: Placement) -> None:
        size = canvas.shape[1::-1]
        texels = cv2.resize(
            (surface + 0.5) * PIXELS_PER_MM - 0.5, None, fx=(fine := TRACE_STEP * SUPERSAMPLING), fy=fine
        )
        seen = cv2.resize(_sample(self.texture, texels), size, interpolation=cv2.INTER_AREA)
        shade = placement.shade(_sample(self._normals, surface) @ placement.rotation.T.astype(np.float32))
        lit = cv2.multiply(cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR), cv2.resize(shade, size), dtype=cv2.CV_8U)
        cover = seen[..., 3] * np.float32(1 / 255)
        canvas[:] = cv2.blendLinear(lit, canvas, cover, 1 - cover)


def project(points: Array) -> Array:
    return np.asarray(points[:, :2] / points[:, 2:] * FOCAL_PIXELS + (WIDTH / 2, HEIGHT / 2))


def _sample(image: Array, where: Array) -> Array:
    return np.asarray(cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
