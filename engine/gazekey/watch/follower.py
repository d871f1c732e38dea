"""Follows one person from frame to frame, and tells when somebody or something may have taken their place."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.models.networks import Networks
from gazekey.vision.head import Head
from gazekey.vision.track import FaceTracker, Tracked
from gazekey.watch.head_colours import HeadColours
from gazekey.watch.surroundings import Surroundings
from gazekey.watch.thumbnail import Place, thumbnail

MAX_GAP_SECONDS = 0.6  # between two frames of one track
SEARCH_SECONDS = 0.45  # between searches for a lost face, which cost as much as four ordinary frames
MIN_CONFIDENCE = 12  # log odds; 302 of 304 real stills reach it, and the owner lies as far as 1.31 below it
CONFIDENCE_DROP = 8  # in one frame, of a mesh that was left behind; half of it, for one that is unsure
SETTLING_SECONDS = 2.0  # for a camera's exposure, before which nothing is a break
# The limits leave the real clips of living people alone.
LEAP_MM = 110  # from where the head was a frame ago
LEAP_IN_SIZE = 0.28  # in logarithms
FACING_DEG = 25  # the place and shading of a face that is turned further are too unsure
POSE_DEG = 8  # faces this close in pose are compared
SHADING_CHANGE = 0.14  # in logarithms, of the median part of the face
SHADING_TRIES = 8  # frames, since the first after a quick move are blurred
FACE_MM, FACE_PARTS = (100, 130), (4, 5)


class Followed(NamedTuple):
    face: tuple[Tracked, Head] | None
    present: bool
    broke: bool


class Follower:
    """A lost face is no break while its head stays, if it comes back where it was and lit as it was."""

    def __init__(self, networks: Networks) -> None:
        self._tracker = FaceTracker(networks, MAX_GAP_SECONDS)
        self._began: float | None = None
        self._search_at = -math.inf
        self._last: tuple[Array, Place, float] | None = (
            None  # the last frame with a face, until the head goes
        )
        self._followed: Tracked | None = None  # in the last frame
        self._track: int | None = None  # of the last face
        self._size = 0.0  # of the last face that was clearly one
        self._head: HeadColours | None = None
        self._surroundings: Surroundings | None = None
        self._shadings: dict[tuple[int, ...], tuple[Array, Array]] = {}  # the latest in each pose
        self._tries = 0  # that are left to this track, to show the shading of an earlier one

    def find(self, frame: Image, time: float) -> tuple[Tracked, Head] | None:
        """The face alone, for frames in which the screen's light is changed on purpose."""
        if time < self._search_at:
            return None
        face = self._tracker.follow(frame, time)
        if self._followed and _has_slipped(self._followed, face):
            self.refit()  # at so few frames, a mesh that chased a quick move can stay wrong for good
            face = self._tracker.follow(frame, time)
        self._search_at = time + SEARCH_SECONDS * (face is None)
        self._followed = face
        if face is None:
            return None
        return face, Head.of(face.mesh)

    def refit(self) -> None:
        self._tracker.forget()
        self._followed = None

    def follow(self, frame: Image, time: float) -> Followed:
        self._began = time if self._began is None else self._began
        found = self.find(frame, time)
        if time - self._began < SETTLING_SECONDS:
            return Followed(found, present=found is not None, broke=False)
        cells = thumbnail(frame, self._tracker.view)
        if found is None:
            present = self._follow_head(cells, time)
            return Followed(None, present, broke=not present)
        face, head = found
        place = Place.of(face, head)
        leapt = face.track != self._track and self._track is not None and self._has_leapt(place, head.turn)
        if face.track != self._track and self._shadings:
            self._tries = self._tries or SHADING_TRIES
        if self._surroundings is None or (self._last and self._last[0].shape != cells.shape):
            self._surroundings = Surroundings(cells)
        replaced = self._surroundings.have_changed(cells, place, time - self._last[2] if self._last else 0)
        if leapt or replaced:
            self._forget_shading()
        relit = self._is_relit(_shading(cells, place) - self._surroundings.exposure, head.turn)
        if face.confidence >= MIN_CONFIDENCE or leapt or not self._size:
            self._size = place.cells_per_mm
        self._last, self._track, self._head = (cells, place, time), face.track, None
        return Followed(found, present=True, broke=leapt or replaced or relit)

    def _follow_head(self, cells: Array, time: float) -> bool:
        if self._last and self._last[0].shape == cells.shape:
            self._head = self._head or HeadColours(*self._last)
            if self._head.is_there(cells, time):
                return True
        self._last = self._head = self._surroundings = None
        return False

    def _has_leapt(self, place: Place, turn: Array) -> bool:
        if self._last is None or np.hypot(*turn) > FACING_DEG:
            return self._last is None
        before = self._head.place if self._head else self._last[1]
        moved_mm = math.dist(before[:2], place[:2]) / before.cells_per_mm
        return moved_mm > LEAP_MM or abs(math.log(place.cells_per_mm / self._size)) > LEAP_IN_SIZE

    def _is_relit(self, shading: Array, turn: Array) -> bool:
        """Only poses that were seen before can be compared."""
        if np.hypot(*turn) > FACING_DEG:
            return False
        if self._tries:
            alike = [each for pose, each in self._shadings.values() if math.dist(pose, turn) < POSE_DEG]
            if not any(np.median(abs(shading - each).max(axis=2)) <= SHADING_CHANGE for each in alike):
                self._tries -= bool(alike)
                if not self._tries:
                    self._forget_shading()
                return not self._tries
        self._tries, key = 0, tuple(np.round(turn / POSE_DEG).astype(int).tolist())
        self._shadings[key] = turn, shading
        return False

    def _forget_shading(self) -> None:
        self._shadings, self._tries = {}, 0


def _has_slipped(before: Tracked, after: Tracked | None) -> bool:
    if after is None or after.track != before.track:
        return True
    drop = before.confidence - after.confidence
    return drop > (CONFIDENCE_DROP / 2 if after.confidence < MIN_CONFIDENCE else CONFIDENCE_DROP)


def _shading(cells: Array, place: Place) -> Array:
    size = [max(round(side * place.cells_per_mm), 1) for side in FACE_MM]
    face = cv2.getRectSubPix(cells, size, (place.x - 0.5, place.y - 0.5))
    return np.asarray(cv2.resize(face, FACE_PARTS, interpolation=cv2.INTER_AREA))
