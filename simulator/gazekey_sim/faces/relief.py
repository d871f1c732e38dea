"""A textured surface that turns with the head: a face, a mask or a sheet of paper.

Camera coordinates are millimetres from the lens: x to the right of the picture, y down, z away.
"""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey_sim.faces.blending import blend
from gazekey_sim.faces.model import EXTENT, PIXELS_PER_MM, grid, to_pixels
from gazekey_sim.video.room_light import Shutter

WIDTH, HEIGHT = 640, 480
FOCAL_PIXELS = 600
TRACE_STEP = 4  # pixels between traced rays; the surface is smooth between them
NOSE = np.array([0, 20.0, -10.0])  # its motion stands for that of the whole face
LEAST_SMEAR_PIXELS = 0.4
LONGEST_GAP_SECONDS = 0.15  # between two pictures that tell a speed
OUTLINE_STEP_MM = 8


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
        """As a `Face` has them. The texture may change later, but not beyond its first outline."""
        self.texture, self._depth = texture, depth.astype(np.float32)
        down, across = np.gradient(self._depth)
        normals = np.dstack([across, down, -np.ones_like(across)])
        self._normals = normals / np.linalg.norm(normals, axis=2, keepdims=True)
        self._outline = _opaque_points(texture, self._depth)
        low, high = (to_pixels(end(self._outline[:, :2], axis=0), PIXELS_PER_MM) for end in (np.min, np.max))
        self._first_texel = low.clip(0).astype(int)
        self._used = np.s_[self._first_texel[1] : int(high[1]), self._first_texel[0] : int(high[0])]
        self._last: tuple[float, Array] | None = None  # when it was drawn, and where the nose was

    def draw(self, frame: Image, placement: Placement, within: Array | None = None) -> None:
        """`within` are the corners of what may show, in head coordinates."""
        points = self._outline if within is None else within
        outline = (
            project(points @ placement.rotation.T + placement.origin).T.copy() // TRACE_STEP * TRACE_STEP
        )
        (left, top), (right, bottom) = (
            corner.clip(0, (WIDTH, HEIGHT)).astype(int)
            for corner in (outline.min(1) - TRACE_STEP, outline.max(1) + 2 * TRACE_STEP)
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
        beyond = (float(self._depth[0, 0]),)
        for _ in range(7):  # damped, since steep sides would make it swing
            at = column + travel * right, row + travel * down
            depth = cv2.remap(self._depth, *at, cv2.INTER_LINEAR, borderValue=beyond)
            travel = cv2.addWeighted(travel, 0.3, depth, 0.7, -0.7 * z)
        return np.dstack([column + travel * right, row + travel * down])

    def _paint(self, canvas: Image, surface: Array, placement: Placement, smear: Array) -> None:
        size = canvas.shape[1::-1]
        offset = np.tile((PIXELS_PER_MM - 1) / 2 - self._first_texel, (surface.shape[1], 1)).astype(
            np.float32
        )
        texels = cv2.resize(surface * PIXELS_PER_MM + offset, size)
        seen = _sample(self._averaged(placement.origin[2] * PIXELS_PER_MM / FOCAL_PIXELS), texels)
        if abs(smear).max() > LEAST_SMEAR_PIXELS:
            seen = cv2.sepFilter2D(seen, -1, _trail(smear[0]), _trail(smear[1]))
        shade = placement.shade(cv2.transform(_sample(self._normals, surface), placement.rotation))
        lit = cv2.multiply(cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR), cv2.resize(shade, size), dtype=cv2.CV_8U)
        canvas[:] = blend(lit, canvas, cv2.extractChannel(seen, 3))

    def _averaged(self, texels_per_pixel: float) -> Image:
        """The texture as a pixel gathers it: as soft as four samples to a pixel would make it."""
        side = min(texels_per_pixel**2 / 25, 1 / 3)  # the weight of each neighbour
        kernel = np.array([side, 1 - 2 * side, side], np.float32)
        return cv2.sepFilter2D(self.texture[self._used], -1, kernel, kernel)


def project(points: Array) -> Array:
    return np.asarray(points[:, :2] / points[:, 2:] * FOCAL_PIXELS + (WIDTH / 2, HEIGHT / 2))


def _opaque_points(texture: Image, depth: Array) -> Array:
    """A coarse grid over all that shows, and a little beyond, in head coordinates."""
    size = (EXTENT // OUTLINE_STEP_MM).tolist()
    shows = cv2.resize(texture[..., 3], size, interpolation=cv2.INTER_AREA) > 0
    near = cv2.dilate(shows.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    return np.asarray(np.dstack([grid(1 / OUTLINE_STEP_MM), cv2.resize(depth, size)])[near], float)


def _trail(pixels: float) -> Array:
    """A kernel that draws each point out backward, along the way that it came."""
    reach = int(abs(pixels)) + 1
    offsets = np.arange(-reach, reach + 1)[:, None] - pixels * np.linspace(0, 1, 4 * reach)
    return np.asarray(np.maximum(1 - abs(offsets), 0).mean(axis=1), np.float32)


def _sample(image: Array, where: Array) -> Array:
    return np.asarray(cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
