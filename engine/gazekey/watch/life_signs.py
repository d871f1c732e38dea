"""Signs that a face is no photo: eyes that move within it, and a nose that moves against it as it turns."""

from collections import deque
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.vision.eye_picture import eye_change, eye_picture
from gazekey.vision.parallax import face_picture, nose_shift
from gazekey.vision.track import Tracked

# Set with real people and photos of them in view: tests/engine/watch/test_real_faces.py.
MIN_EYE_CHANGE = 0.01  # as `eye_change` gives it
MIN_NOSE_SHIFT_MM = 0.5
EYES_KEPT_SECONDS = 2.0  # longer, and the head has often moved too far for the eyes to be compared
POSES_APART_SECONDS = 0.45
POSES_KEPT = 60
TURNS_DEG = (1.0, 12.0)  # between two poses: enough to move the nose, and not too much to align them
BEST_TURN_DEG = 6.0


class _Pose(NamedTuple):
    time: float
    turn: Array
    picture: Array


class LifeSigns:
    """Serves one face track. Pictures that gave a sign are dropped, so a change of photo gives only one."""

    def __init__(self) -> None:
        self._eyes: tuple[float, Array] | None = None
        self._poses = deque[_Pose](maxlen=POSES_KEPT)

    def eyes_moved(self, face: Tracked, time: float) -> bool:
        picture = eye_picture(face.picture, face.mesh)
        kept_at, kept = self._eyes or (time, picture)
        moved = 0 < time - kept_at < 2 * EYES_KEPT_SECONDS and eye_change(kept, picture) > MIN_EYE_CHANGE
        if moved or not 0 < time - kept_at < EYES_KEPT_SECONDS:
            self._eyes = time, picture
        return moved

    def has_relief(self, face: Tracked, time: float, turn: Array) -> bool:
        if self._poses and time - self._poses[-1].time < POSES_APART_SECONDS:
            return False
        pose = _Pose(time, turn, face_picture(face.picture, face.mesh))
        turns = np.array([np.hypot(*(each.turn - turn)) for each in self._poses])
        best = int(abs(turns - BEST_TURN_DEG).argmin()) if self._poses else None
        found = (
            best is not None
            and TURNS_DEG[0] <= turns[best] <= TURNS_DEG[1]
            and nose_shift(self._poses[best].picture, pose.picture) > MIN_NOSE_SHIFT_MM
        )
        if found:
            self._poses.clear()
        self._poses.append(pose)
        return bool(found)
