"""The camera's part of the watch loop: what it looks for in each frame, and what it suspects."""

import math

from gazekey.auth.policy import Policy
from gazekey.common.face_model import FaceLimits
from gazekey.watch.actions import Action, CheckFace, CheckLight, CloseCamera
from gazekey.watch.proofs import Proofs
from gazekey.watch.results import CameraBusy, FaceSeen, LightSeen, NoVeil

# These are choices. docs/results.md has what they cost.
IDENTIFY_SECONDS = 4.0  # between comparisons of an unbroken face with the enrolment
RETRY_SECONDS = 1.0  # the same for a face that could not be judged, or only just missed
FOLLOW_SECONDS = 120.0  # for which a person counts as the owner without being recognised again
DOUBTED_SECONDS = 15.0  # the same after a break or a mismatch
GAP_SECONDS = 3.0  # without a frame, which is a break; over what a camera takes to open
REOPEN_SECONDS = 2.0  # after the camera failed
CAMERA_TRIES = 3  # failures in a row, so that a camera may wake from suspend
MOST_PER_CHECK = 3.0  # steps of `FaceLimits`; under the limit, so that no single frame decides
SUSPICION_LIMIT = 4.0  # steps
UNBROKEN_SHARE = 0.15  # of a mismatch counts, while there was no break


class FaceSense:
    """Follows one person. Their face must match the enrolment, and give the `Proofs` that it is alive.

    Each comparison adds its distance beyond the neutral one to a suspicion that cannot fall below zero.
    """

    def __init__(self, policy: Policy, limits: FaceLimits) -> None:
        self.seen_at = -math.inf
        self.suspect = False
        self._step, self._neutral = limits.step, limits.neutral - (limits.standard - policy.face_threshold)
        self._threshold, self._proofs = policy.face_threshold, Proofs()
        self._due = -math.inf  # infinite while an action runs
        self._identify_at = self._follow_until = -math.inf
        self._frame_at: float | None = None
        self._track: int | None = None  # in the last frame
        self._owners_track: int | None = None
        self._recognised = False  # at the last try on this track
        self._suspicion = 0.0
        self._failures = 0
        self._is_open = self._restart = False

    @property
    def has_failed(self) -> bool:
        return self._failures >= CAMERA_TRIES

    def advance(self, now: float, *, wanted: bool) -> list[Action]:
        if not wanted and self._is_open and self._due < math.inf:
            self._is_open = False
            return [CloseCamera()]
        if not wanted or now < self._due:
            return []
        self._due, self._is_open = math.inf, True
        if self._frame_at is not None and now - self._frame_at > GAP_SECONDS:
            self._note_break(now)
            self.forget()
        if self._recognised and (opacity := self._proofs.veil_due(now)):
            return [CheckLight(opacity)]
        is_owner = self._track is not None and self._track == self._owners_track
        action = CheckFace(
            identify=now >= self._identify_at,
            eyes=is_owner and self._proofs.wants_eyes,
            relief=is_owner and self._proofs.wants_relief,
            restart=self._restart,
        )
        self._restart = False
        if action.identify:
            self._identify_at = math.inf  # until its answer
        return [action]

    def see(self, now: float, result: FaceSeen | LightSeen | NoVeil | CameraBusy) -> None:
        self._due, self.suspect = now, False
        if self._restart:  # that action began before all was forgotten
            return
        if isinstance(result, CameraBusy):
            self._lose_face()
            return
        elapsed = 0.0 if self._frame_at is None else min(now - self._frame_at, GAP_SECONDS)
        self._proofs.wait(elapsed, in_view=self._recognised)
        self._frame_at, self._failures = now, 0
        if isinstance(result, FaceSeen):
            self._see_face(now, result)
        elif isinstance(result, LightSeen):
            self._see_light(now, result)
        else:
            self.suspect = True
        self.suspect |= self._recognised and self._proofs.overdue

    def fail(self, now: float) -> None:
        self._due, self._failures = now + REOPEN_SECONDS, self._failures + 1
        self._lose_face()

    def clear(self, now: float) -> None:
        """The owner has proved to be there."""
        self.seen_at = self._frame_at = now
        self.suspect, self._suspicion, self._failures, self._proofs = False, 0.0, 0, Proofs()
        self.forget()

    def forget(self) -> None:
        """The frames so far say nothing about the next."""
        self._lose_face()
        self._restart = True

    def reopen(self) -> None:
        """The session is open again. What was owed still is, but there is time to give it."""
        self._proofs.extend()

    def _see_face(self, now: float, face: FaceSeen) -> None:
        if face.broke:
            self._note_break(now)
        if self._identify_at == math.inf:
            self._identify_at, self._recognised = now + RETRY_SECONDS, False
        if face.broke or face.track != self._track:
            self._identify_at, self._recognised = now, False
        if face.jumped:
            self._proofs.note_jump()
        self._track = face.track
        if face.distance is not None:
            self._compare(now, face.distance)
        if face.track is not None and face.track == self._owners_track:
            self._proofs.see(now, face)
        if face.present and now < self._follow_until and not self._proofs.overdue:
            self.seen_at = now
        self.suspect |= face.frozen

    def _compare(self, now: float, distance: float) -> None:
        rise = min(max((distance - self._neutral) / self._step, -MOST_PER_CHECK), MOST_PER_CHECK)
        self._recognised = rise < 0
        if distance <= self._threshold:
            self._proofs.see_match(now)
        is_followed = now < self._follow_until and not self._proofs.is_broken
        if self._recognised:
            self._owners_track, self._identify_at = self._track, now + IDENTIFY_SECONDS
            self._follow_until = now + (DOUBTED_SECONDS if self._proofs.is_broken else FOLLOW_SECONDS)
        elif is_followed:  # more likely a hand or a mug than another person
            rise *= UNBROKEN_SHARE
            self._owners_track, self._identify_at = None, now + RETRY_SECONDS
            self._follow_until = min(self._follow_until, now + DOUBTED_SECONDS)
        else:
            self._owners_track, self._follow_until = None, now
            self._identify_at = now if rise > MOST_PER_CHECK / 2 else now + RETRY_SECONDS
        self._suspicion = min(max(self._suspicion + rise, 0.0), SUSPICION_LIMIT)
        self.suspect = rise > 0 and self._suspicion >= SUSPICION_LIMIT

    def _see_light(self, now: float, light: LightSeen) -> None:
        if light.evidence is None:
            self._recognised = False
        elif self._recognised:
            self._proofs.see_light(now, light.evidence)
            self.seen_at = now
        self._identify_at = now

    def _note_break(self, now: float) -> None:
        self._proofs.note_break()
        self._follow_until = min(self._follow_until, now + DOUBTED_SECONDS)

    def _lose_face(self) -> None:
        self._track = self._owners_track = None
        self._recognised, self._identify_at = False, -math.inf
