"""Carries out the watch loop's actions on a camera's frames."""

import math
import secrets
from collections.abc import Callable, Sequence

import numpy as np

from gazekey.auth.identity import nearest_face
from gazekey.auth.look import Look
from gazekey.common.arrays import Image
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.sample import Need
from gazekey.common.stimulus import NO_VEIL, Veil
from gazekey.models.networks import Networks
from gazekey.vision.colour import face_colour
from gazekey.vision.head import Head
from gazekey.vision.mesh import find_mesh
from gazekey.vision.observer import Observer
from gazekey.vision.track import Tracked
from gazekey.watch.actions import CheckFace, CheckLight
from gazekey.watch.follower import MIN_CONFIDENCE, Follower
from gazekey.watch.life_signs import LifeSigns
from gazekey.watch.light_check import LightCheck
from gazekey.watch.repeats import Freeze, Loop
from gazekey.watch.results import FaceSeen, LightSeen

FPS = 15  # that the camera is asked for. A light check reads them all, and otherwise four a second are read.
MAX_TURN_DEG = 30  # in real clips the owner lies within 0.80 up to here, and as far as 1.08 beyond
MIN_BRIGHTNESS = 15  # of 255; chosen to skip a camera's first, black frames
MOST_LIGHT_FRAMES = 300  # in case the camera's clock stands still
# Between two frames. A head at rest moves a tenth as far, and a hand cannot place a print so well.
JUMP_MM, JUMP_DEG, JUMP_IN_SIZE = 10, 5, 0.04
LOOP_POINTS = np.arange(0, 468, 18)  # of the mesh


class FaceWatch:
    """`threshold` is the login's. `draw` gives a secret number below its argument."""

    def __init__(
        self,
        networks: Networks,
        looks: Sequence[Look],
        threshold: float,
        draw: Callable[[int], int] = secrets.randbelow,
    ) -> None:
        self.brightness: float | None = None  # of the face when it was last compared, 0-255
        self._networks, self._looks, self._threshold, self._draw = networks, looks, threshold, draw
        self._observer = Observer(networks)
        self._time = -math.inf
        self._restart()

    def _restart(self) -> None:
        self._follower, self._signs, self._freeze = Follower(self._networks), LifeSigns(), Freeze()
        self._place_loop, self._shape_loop = Loop(3), Loop(2 * len(LOOP_POINTS))
        self._track: int | None = None
        self._head: Head | None = None

    def check(self, action: CheckFace, frame: Image, time: float) -> FaceSeen:
        went_back = time < self._time and not action.restart  # another camera, with a clock of its own
        if action.restart or went_back:
            self._restart()
        self._time = time
        found, present, broke = self._follower.follow(frame, time)
        broke |= went_back
        frozen = self._freeze.see(frame, time)
        if found is None:
            self._track = None
            return FaceSeen(present and not frozen, broke=broke)
        face, head = found
        jumped = self._head is not None and (face.track != self._track or _has_jumped(self._head, head))
        self._track, self._head = face.track, head
        if broke or jumped:
            self._signs = LifeSigns()
        looped = self._has_looped(face, head, time)
        return FaceSeen(
            present=True,
            track=face.track,
            broke=broke or looped,
            jumped=jumped,
            frozen=frozen,
            distance=self._identify(face, time) if action.identify else None,
            eyes_moved=action.eyes and self._signs.eyes_moved(face, time),
            has_relief=action.relief and self._signs.has_relief(face, time, head.turn),
        )

    def check_light(
        self, action: CheckLight, read: Callable[[], tuple[Image, float]], show: Callable[[Veil], None]
    ) -> LightSeen:
        """The face must be the last check's, in every frame."""
        check = LightCheck(action.opacity, self._draw)
        try:
            for _ in range(MOST_LIGHT_FRAMES):
                frame, time = read()
                if (found := self._follower.find(frame, time)) is None or found[0].track != self._track:
                    break
                face, head = found
                for veil in check.see(time, face_colour(face.picture, head), head.turn):
                    show(veil)
                if check.is_done:
                    return LightSeen(check.evidence())
            return LightSeen()
        finally:
            show(NO_VEIL)

    def _has_looped(self, face: Tracked, head: Head, time: float) -> bool:
        """The face's place shows a loop most clearly, but only its shape does on a tablet held by hand."""
        points = face.mesh[LOOP_POINTS, :2] @ (1, 1j)
        middle = points.mean()
        size = math.sqrt(np.mean(abs(points - middle) ** 2))
        shape = (points - middle) / size * np.exp(-1j * math.atan2(head.axes[0, 1], head.axes[0, 0]))
        by_place = self._place_loop.see(np.array([middle.real, middle.imag, size]), time)
        return self._shape_loop.see(np.concatenate([shape.real, shape.imag]), time) or by_place

    def _identify(self, face: Tracked, time: float) -> float | None:
        """A mesh that has slipped makes a stranger of the owner, so a mismatch is tried with a fresh one."""
        distance = self._distance(face, time)
        if distance is None or distance <= FACE_LIMITS.neutral:
            return distance
        if (fit := find_mesh(self._networks, face.picture)) is None:
            return None
        again = self._distance(face._replace(mesh=fit.mesh, confidence=fit.confidence), time)
        if again is not None and again <= self._threshold:
            self._follower.refit()
        return again

    def _distance(self, face: Tracked, time: float) -> float | None:
        """None also for a mismatch that may be the view's fault."""
        sample = self._observer.measure(face, time, Need.FACE)
        if sample.embedding is None or sample.brightness < MIN_BRIGHTNESS:
            return None
        self.brightness = sample.brightness
        if not self._looks:
            return None
        distance = nearest_face(self._looks, sample.embedding)
        is_clear = np.hypot(*sample.turn) <= MAX_TURN_DEG and sample.confidence >= MIN_CONFIDENCE
        return distance if is_clear or distance <= self._threshold else None


def _has_jumped(before: Head, after: Head) -> bool:
    return (
        math.dist(before.lids_centre[:2], after.lids_centre[:2]) > JUMP_MM * before.pixels_per_mm
        or math.dist(before.turn, after.turn) > JUMP_DEG
        or abs(math.log(after.pixels_per_mm / before.pixels_per_mm)) > JUMP_IN_SIZE
    )
