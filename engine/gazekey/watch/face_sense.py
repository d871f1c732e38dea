"""The camera's part of the watch loop: when it last saw the owner, and what it suspects."""

import math

from gazekey.auth.policy import Policy
from gazekey.common.arrays import Array
from gazekey.common.face_model import FaceLimits
from gazekey.watch.actions import Action, CheckFace
from gazekey.watch.results import FaceSeen

CHECK_SECONDS = 2.2  # between face checks; chosen to cost under 1% of a core
RECHECK_SECONDS = 0.2  # after a check that raised suspicion or awaited motion in vain; one tick
CAMERA_TRIES = 3  # failures in a row; chosen so that a camera may wake from suspend
MOST_PER_CHECK = 3.0  # steps of `FaceLimits`; under the limit, so that no single check decides
SUSPICION_LIMIT = 4.0  # steps; docs/results.md has what it costs real owners
STILL_SECONDS = 10.0  # without eye motion, before the checks wait for some; four ordinary checks
LIFELESS_SECONDS = 35.0  # the same, before the dot; chosen to lock a photo out within a minute


class FaceSense:
    """Each check adds its distance beyond the neutral one to a suspicion that cannot fall below zero.

    The owner's face is suspect too once its eyes have long been still.
    """

    def __init__(self, policy: Policy, limits: FaceLimits) -> None:
        self.seen_at = self.moved_at = -math.inf
        self.suspect = False
        self._threshold, self._step = policy.face_threshold, limits.step
        self._neutral = limits.neutral - (limits.standard - policy.face_threshold)
        self._due = -math.inf  # infinite while a check runs
        self._suspicion = 0.0
        self._failures = 0
        self._eyes: Array | None = None

    @property
    def has_failed(self) -> bool:
        return self._failures >= CAMERA_TRIES

    def advance(self, now: float, *, wanted: bool) -> list[Action]:
        if not wanted or now < self._due:
            return []
        self._due = math.inf
        return [CheckFace(self._threshold, now - self.moved_at >= STILL_SECONDS, self._eyes)]

    def see(self, now: float, face: FaceSeen) -> None:
        rise = 0.0 if face.distance is None else (face.distance - self._neutral) / self._step
        if not face.live:
            rise = max(rise, 0.0)  # a spoof can only count against the sitter
        still_seconds = 0.0
        if rise < 0:
            self.seen_at, self._eyes = now, face.eyes
            self.moved_at = now if face.moved else self.moved_at
            still_seconds = now - self.moved_at
        suspicion = self._suspicion + min(max(rise, -MOST_PER_CHECK), MOST_PER_CHECK)
        self._suspicion = min(max(suspicion, 0.0), SUSPICION_LIMIT)
        self.suspect = (rise > 0 and suspicion >= SUSPICION_LIMIT) or still_seconds >= LIFELESS_SECONDS
        unsure = rise > 0 or still_seconds >= STILL_SECONDS
        self._due, self._failures = now + (RECHECK_SECONDS if unsure else CHECK_SECONDS), 0

    def fail(self, now: float) -> None:
        self._due, self._failures = now + CHECK_SECONDS, self._failures + 1

    def clear(self, now: float) -> None:
        """The owner has proved to be there."""
        self.seen_at = self.moved_at = now
        self.suspect, self._suspicion, self._failures = False, 0.0, 0
