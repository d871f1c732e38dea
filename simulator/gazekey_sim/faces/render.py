"""Draws a person from the camera's point of view."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey_sim.faces.eyeball import Eyeball, Lids
from gazekey_sim.faces.glasses import Glasses
from gazekey_sim.faces.model import PIXELS_PER_MM, Face, grid, skin_colour, to_pixels
from gazekey_sim.faces.relief import HEIGHT, LONGEST_GAP_SECONDS, WIDTH, Placement, Relief, project
from gazekey_sim.faces.smile import LOWER_LID_RISE, smiling
from gazekey_sim.video.room_light import Glow, Light

NECK = np.array([0.0, 40.0, 85.0])  # the pivot, in head coordinates
USUAL_DISTANCE_MM = 550.0
USUAL_OPENING_MM = 10.0  # between the lids
SMILE_STEP = 0.125  # the cheeks are drawn anew at each
BODY_SLACK_MM = 30  # the head moves this far before the body follows
SMEARED_GAZE_MM = 30  # on the screen, during one exposure
HEAD_ROOM = np.array([(-115, -115, 0), (115, 140, 0)])
AROUND_EYES = np.array([(x, y, z) for x in (-66, 66) for y in (-40, 45) for z in (-5, 25)])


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
    glow: Glow = field(default_factory=Glow)
    slip_mm: float = 0.0  # of the glasses, down the nose
    smile: float = 0.0  # 1 is a usual one, and 2 broad

    def placement(self, light: Light) -> Placement:
        rotation = cv2.Rodrigues(np.radians(self.turn))[0]
        origin = self.position + NECK - rotation @ NECK
        shade = functools.partial(light.shade, place=origin, glow=self.glow)
        return Placement(rotation, origin, shade, self.glow.shutter)


def around_head(position: Array) -> tuple[slice, slice]:
    """The rows and columns within which a head at `position` sways and turns."""
    (left, top), (right, bottom) = project(position + HEAD_ROOM).clip(0).astype(int)
    return np.s_[top:bottom, left:right]


class Renderer:
    def __init__(
        self, face: Face, light: Light, mask: Relief | None = None, *, open_below: bool = False
    ) -> None:
        """The head shows only through a `mask`'s holes, which are near the eyes unless `open_below`."""
        self._face, self._light, self._mask = face, light, mask
        self._behind_mask = None if open_below else AROUND_EYES
        self._glasses = functools.cache(lambda: Glasses(face))
        self._bare, self._smile = face.texture.copy(), 0.0
        self._head = Relief(self._bare, face.depth)
        self._neck_colour = (skin_colour(face.texture) * 0.7).tolist()
        self._eyes = [Eyeball(face, side) for side in (0, 1)]
        wall = np.linspace(0.85, 1.1, WIDTH)[:, None] * light.wall_colour
        self._wall = np.tile(wall.clip(0, 255).astype(np.uint8), (HEIGHT, 1, 1))
        self._body: tuple[Array, Image] | None = None  # where it is, and the backdrop
        self._last: Posture | None = None

    def draw(self, posture: Posture) -> Image:
        frame, placement = self.backdrop(posture.position), posture.placement(self._light)
        if (smile := round(posture.smile / SMILE_STEP) * SMILE_STEP) != self._smile:
            self._bare, self._smile = smiling(self._face.texture, smile), smile
        self._paint_eyes(posture, placement)
        self._head.texture = self._bare
        if posture.glasses:
            self._head.texture = self._glasses().put_on(self._bare, placement, posture.slip_mm, posture.glow)
        if self._mask:
            self._head.draw(frame, placement, self._behind_mask)
        (self._mask or self._head).draw(frame, placement)
        return frame

    def printed(self, depth: Array, *, glasses: bool) -> Relief:
        """A copy on a surface of any shape, which from the usual seat looks just like the face."""
        ahead = Posture(np.array([0, 0, USUAL_DISTANCE_MM]), np.zeros(3), np.zeros(3))
        placement = ahead.placement(self._light)
        self._paint_eyes(ahead, placement)
        texture = self._glasses().put_on(self._bare, placement, 0) if glasses else self._bare
        further = (USUAL_DISTANCE_MM + self._face.depth) / (USUAL_DISTANCE_MM + depth)
        source = grid(PIXELS_PER_MM) * cv2.resize(further, texture.shape[1::-1])[..., None]
        return Relief(cv2.remap(texture, to_pixels(source, PIXELS_PER_MM), None, cv2.INTER_CUBIC), depth)

    def backdrop(self, position: Array) -> Image:
        """The wall, and the body under a head at `position`."""
        if self._body is None or abs(position - self._body[0]).max() > BODY_SLACK_MM:
            self._body = position, self._with_body(position)
        return self._body[1].copy()

    def _with_body(self, position: Array) -> Image:
        frame = self._wall.copy()
        neck = [(-48, 60), (48, 60), (56, 190), (-56, 190)]
        shirt = [(-56, 160), (0, 185), (56, 160), (215, 215), (260, 600), (-260, 600), (-215, 215)]
        for points, colour in ((neck, self._neck_colour), (shirt, (95, 75, 60))):
            corners = project(np.column_stack([points, np.full(len(points), 60)]) + position)
            cv2.fillPoly(frame, [(corners * 16).astype(np.int32)], colour, cv2.LINE_AA, shift=4)
        return frame

    def _paint_eyes(self, posture: Posture, placement: Placement) -> None:
        painted = [list(self._eyes_at(each, posture, placement)) for each in self._exposed_gazes(posture)]
        for eye, views in zip(self._eyes, zip(*painted, strict=True), strict=True):
            self._bare[eye.patch] = views[0] if len(views) == 1 else np.mean(views, axis=0).round()

    def _exposed_gazes(self, posture: Posture) -> list[Array]:
        """Several, if a saccade is under way."""
        last, self._last = self._last or posture, posture
        now, then = posture.glow.shutter, last.glow.shutter
        if now and then and 0 < now.closes - then.closes < LONGEST_GAP_SECONDS:
            way = (posture.looking_at - last.looking_at) * min(now.seconds / (now.closes - then.closes), 1)
            if abs(way).max() > SMEARED_GAZE_MM:
                return [posture.looking_at - share * way for share in (0, 1 / 3, 2 / 3)]
        return [posture.looking_at]

    def _eyes_at(self, point: Array, posture: Posture, placement: Placement) -> Iterator[Image]:
        looking_at = (point - placement.origin) @ placement.rotation
        for eye, state in zip(self._eyes, ("usable", self._face.left_eye), strict=True):
            way = np.array([0, 0, -1.0]) if state == "glass" else looking_at - eye.centre
            way = self._glasses().lenses.aim(way) if posture.glasses else way
            direction = way / np.linalg.norm(way)
            size = eye.opening_mm / USUAL_OPENING_MM  # or a squint would shut narrow eyes
            droop = posture.lid_mm_per_radian * direction[1] + posture.squint_mm * size
            lids = Lids(
                droop,
                LOWER_LID_RISE * min(posture.smile, 1) * size,
                1.0 if state == "shut" else posture.blink,
            )
            yield eye.paint(direction, placement.camera, lids, posture.pupil_mm)
