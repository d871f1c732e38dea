"""A textured surface that turns with the head: a face, a mask or a sheet of paper.

Camera coordinates are millimetres from the lens: x to the right of the picture, y down, z away.
"""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey_sim.faces.model import CORNER, EXTENT, PIXELS_PER_MM, to_pixels
from gazekey_sim.video.room_light import Shutter

WIDTH, HEIGHT = 640, 480
FOCAL_PIXELS = 600
TRACE_STEP = 4  # pixels between traced rays; the surface is smooth between them
NOSE = np.array([0, 20.0, -10.0])  # its motion stands for that of the whole face
LEAST_SMEAR_PIXELS = 0.4
LONGEST_GAP_SECONDS = 0.15  # between two pictures that tell a speed
WHOLE = np.array([(*(CORNER + EXTENT * (right, low)), 40) for right in (0, 1) for low in (0, 1)])


class Placement(NamedTuple):
    """From head to camera coordinates, and the light there."""

    rotation: Array
    origin: Array
    shade: Callable[[Array], Array]  # from normals to BGR factors
    shutter: Shutter | None = None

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
        self._last: tuple[float, Array] | None = None  # when it was drawn, and where the nose was

    def draw(self, frame: Image, placement: Placement, within: Array = WHOLE) -> None:
        """`within` are the corners of what may show, in head coordinates."""
        outline = project(within @ placement.rotation.T + placement.origin) // TRACE_STEP * TRACE_STEP
        (left, top), (right, bottom) = (
            corner.clip(0, (WIDTH, HEIGHT)).astype(int) for corner in (outline.min(0), outline.max(0))
        )
        smear, lean = self._motion(placement)
        if right > left and bottom > top:
            columns, rows = range(left, right, TRACE_STEP), range(top, bottom, TRACE_STEP)
            surface = self._trace(columns, rows, placement, lean)
            self._paint(frame[top:bottom, left:right], surface, placement, smear)

    def _motion(self, placement: Placement) -> tuple[Array, float]:
        """The pixels that it moves during the exposure, and those that it moves aside from row to row."""
        if (shutter := placement.shutter) is None:
            return np.zeros(2), 0.0
        (nose,) = project((placement.rotation @ NOSE + placement.origin)[None])
        (then, was), self._last = self._last or (shutter.closes, nose), (shutter.closes, nose)
        if not 0 < shutter.closes - then < LONGEST_GAP_SECONDS:
            return np.zeros(2), 0.0
        speed = (nose - was) / (shutter.closes - then)
        return speed * shutter.seconds, float(speed[0] * shutter.readout_seconds / HEIGHT)

    def _trace(self, columns: range, rows: range, placement: Placement, lean: float) -> Array:
        """Where each ray meets the surface, in pixels of the depth map."""
        x = (np.array(columns, np.float32) + (TRACE_STEP - WIDTH) / 2)[None]
        y = (np.array(rows, np.float32) + (TRACE_STEP - HEIGHT) / 2)[:, None]
        x = x - lean * y
        right, down, away = (x * a + (y * b + FOCAL_PIXELS * c) for a, b, c in placement.rotation.T.tolist())
        right, down, camera = right / away, down / away, placement.camera
        (column, row), z = to_pixels(camera[:2], 1).tolist(), float(camera[2])
        travel = np.full_like(right, -z)
        for _ in range(7):  # damped, since steep sides would make it swing
            depth = _sample(self._depth, column + travel * right, row + travel * down)
            travel = cv2.addWeighted(travel, 0.3, depth, 0.7, -0.7 * z)
        return np.dstack([column + travel * right, row + travel * down])

    def _paint(self, canvas: Image, surface: Array, placement: Placement, smear: Array) -> None:
        size = canvas.shape[1::-1]
        texels = cv2.resize((surface + 0.5) * PIXELS_PER_MM - 0.5, size)
        seen = _sample(self._averaged(placement.origin[2] * PIXELS_PER_MM / FOCAL_PIXELS), texels)
        if abs(smear).max() > LEAST_SMEAR_PIXELS:
            seen = cv2.sepFilter2D(seen, -1, _trail(smear[0]), _trail(smear[1]))
        shade = placement.shade(cv2.transform(_sample(self._normals, surface), placement.rotation))
        lit = cv2.multiply(cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR), cv2.resize(shade, size), dtype=cv2.CV_8U)
        cover = cv2.extractChannel(seen, 3) * np.float32(1 / 255)
        canvas[:] = cv2.blendLinear(lit, canvas, cover, 1 - cover)

    def _averaged(self, texels_per_pixel: float) -> Image:
        """The texture as a pixel gathers it: as soft as four samples to a pixel would make it."""
        side = min(texels_per_pixel**2 / 25, 1 / 3)  # the weight of each neighbour
        return cv2.GaussianBlur(self.texture, (3, 3), (2 * np.log(1 / side - 2 + 1e-3)) ** -0.5)


def project(points: Array) -> Array:
    return np.asarray(points[:, :2] / points[:, 2:] * FOCAL_PIXELS + (WIDTH / 2, HEIGHT / 2))


def _trail(pixels: float) -> Array:
    """A kernel that draws each point out backward, along the way that it came."""
    reach = int(abs(pixels)) + 1
    offsets = np.arange(-reach, reach + 1)[:, None] - pixels * np.linspace(0, 1, 4 * reach)
    return np.asarray(np.maximum(1 - abs(offsets), 0).mean(axis=1), np.float32)


def _sample(image: Array, where: Array, rows: Array | None = None) -> Array:
    return np.asarray(cv2.remap(image, where, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
