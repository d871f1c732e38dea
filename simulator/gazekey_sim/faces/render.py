"""Draws a head, as a relief, from the camera's point of view.

Camera coordinates are millimetres from the lens: x to the right of the picture, y down, z away.
"""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from gazekey.arrays import Array, Image
from gazekey_sim.faces.eyeball import Eyeball
from gazekey_sim.faces.glasses import Glasses
from gazekey_sim.faces.model import CORNER, EXTENT, PIXELS_PER_MM, Face, skin_colour, to_pixels
from gazekey_sim.light import Light

WIDTH, HEIGHT = 640, 480
FOCAL_PIXELS = 600
NECK = np.array([0.0, 40.0, 85.0])  # the pivot, in head coordinates
TRACE_STEP = 4  # pixels between traced rays; the surface is smooth between them
SUPERSAMPLING = 2


@dataclass(frozen=True)
class Posture:
    position: Array  # of the point between the eyes, before the head turns
    turn: Array  # a rotation vector, in degrees
    looking_at: Array
    blink: float = 0.0  # 1 is shut
    squint_mm: float = 0.0
    lid_mm_per_radian: float = 9.0
    pupil_mm: float = 3.4
    glasses: bool = False


class Renderer:
    def __init__(self, face: Face, light: Light) -> None:
        self._light = light
        self._glasses = functools.cache(lambda: Glasses(face))
        self._depth = face.depth
        self._texture = face.texture.copy()
        self._neck_colour = (skin_colour(face.texture) * 0.7).tolist()
        self._eyes = [Eyeball(face, side) for side in (0, 1)]
        down, across = np.gradient(face.depth)
        normals = np.dstack([across, down, -np.ones_like(across)])
        self._normals = normals / np.linalg.norm(normals, axis=2, keepdims=True)
        wall = np.linspace(0.85, 1.1, WIDTH)[:, None] * light.wall_colour
        self._wall = np.tile(wall.clip(0, 255).astype(np.uint8), (HEIGHT, 1, 1))

    def draw(self, posture: Posture) -> Image:
        rotation = cv2.Rodrigues(np.radians(posture.turn))[0]
        origin = posture.position + NECK - rotation @ NECK
        camera = -origin @ rotation
        self._paint_eyes(posture, camera, (posture.looking_at - origin) @ rotation)
        frame = self._wall.copy()
        self._draw_body(frame, posture.position)

        corners = [(*(CORNER + EXTENT * (right, low)), 40) for right in (0, 1) for low in (0, 1)]
        outline = _project(np.array(corners) @ rotation.T + origin)
        left, top = (outline.min(axis=0) // TRACE_STEP * TRACE_STEP).clip(0, (WIDTH, HEIGHT)).astype(int)
        right, bottom = (outline.max(axis=0) // TRACE_STEP * TRACE_STEP).clip(0, (WIDTH, HEIGHT)).astype(int)
        if right > left and bottom > top:
            surface = self._trace(
                range(left, right, TRACE_STEP), range(top, bottom, TRACE_STEP), rotation, camera
            )
            texture = (
                self._glasses().put_on(self._texture, posture.turn) if posture.glasses else self._texture
            )
            self._draw_head(frame[top:bottom, left:right], texture, surface, rotation)
        return frame

    def _paint_eyes(self, posture: Posture, camera: Array, looking_at: Array) -> None:
        for eye in self._eyes:
            direction = (looking_at - eye.centre) / np.linalg.norm(looking_at - eye.centre)
            droop = posture.lid_mm_per_radian * direction[1] + posture.squint_mm
            self._texture[eye.patch] = eye.paint(direction, camera, droop, posture.blink, posture.pupil_mm)

    def _trace(self, columns: range, rows: range, rotation: Array, camera: Array) -> Array:
        """Where each ray meets the relief, as head x and y."""
        x, y = np.meshgrid(np.array(columns) - WIDTH / 2, np.array(rows) - HEIGHT / 2)
        rays = np.dstack([x + TRACE_STEP / 2, y + TRACE_STEP / 2, np.full_like(x, FOCAL_PIXELS)]) @ rotation
        slope = (rays[..., :2] / rays[..., 2:]).astype(np.float32)
        at_zero = to_pixels(camera[:2] - camera[2] * slope, 1)
        depth = np.zeros((*x.shape, 1), np.float32)
        for _ in range(7):  # damped, since steep sides would make it swing
            depth += 0.7 * (_sample(self._depth, at_zero + depth * slope)[..., None] - depth)
        return np.asarray(at_zero + depth * slope)

    def _draw_head(self, canvas: Image, texture: Image, surface: Array, rotation: Array) -> None:
        size = canvas.shape[1::-1]
        texels = cv2.resize(
            (surface + 0.5) * PIXELS_PER_MM - 0.5, None, fx=(fine := TRACE_STEP * SUPERSAMPLING), fy=fine
        )
        head = cv2.resize(_sample(texture, texels), size, interpolation=cv2.INTER_AREA)
        shade = self._light.shade(_sample(self._normals, surface) @ rotation.T.astype(np.float32))
        lit = cv2.multiply(cv2.cvtColor(head, cv2.COLOR_BGRA2BGR), cv2.resize(shade, size), dtype=cv2.CV_8U)
        cover = head[..., 3] * np.float32(1 / 255)
        canvas[:] = cv2.blendLinear(lit, canvas, cover, 1 - cover)

    def _draw_body(self, frame: Image, position: Array) -> None:
        neck = [(-48, 60), (48, 60), (56, 190), (-56, 190)]
        shirt = [(-56, 160), (0, 185), (56, 160), (215, 215), (260, 600), (-260, 600), (-215, 215)]
        for points, colour in ((neck, self._neck_colour), (shirt, (95, 75, 60))):
            corners = _project(np.column_stack([points, np.full(len(points), 60)]) + position)
            cv2.fillPoly(frame, [(corners * 16).astype(np.int32)], colour, cv2.LINE_AA, shift=4)


def _project(points: Array) -> Array:
    return np.asarray(points[:, :2] / points[:, 2:] * FOCAL_PIXELS + (WIDTH / 2, HEIGHT / 2))


def _sample(image: Array, where: Array) -> Array:
    return np.asarray(cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
