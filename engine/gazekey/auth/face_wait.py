"""No dot shows until the user has agreed and a face is tracked."""

import math
from collections import deque
from itertools import pairwise

from gazekey.auth.policy import Capability, Display, Policy
from gazekey.auth.procedure import Event
from gazekey.auth.tints import Tints
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Hint

FACE_WAIT_SECONDS = 3.5  # a camera takes a second or two to start and find its exposure
KEY_WAIT_SECONDS = 10
GUIDE_AFTER_SECONDS = 1
SLOW_WAIT_SECONDS = 0.6  # for the frame rate to rise
TOO_FAR_MM = 850  # beyond it an iris is under 9 pixels wide
STEADY_FRAMES = 3

NO_KEY = "No key was pressed in the gazekey window."
NO_FACE = "No face with open eyes was seen. Face the camera, in light."
UNCLEAR = "The face is too small or blurred. Sit closer, add light, or wipe the lens."
TOO_SLOW = "The camera gives too few frames, as in the dark or on a very busy machine. Add light."


class FaceWait:
    """A procedure that ends with `face`, a sample that holds an embedding, or else with an `outcome`."""

    def __init__(self, *, awaits_key: bool = False, min_fps: float = 0, tints: Tints | None = None) -> None:
        self.face: Sample | None = None
        self.outcome: Outcome | None = None
        self.due = 0.0
        self.awaits_key = awaits_key  # the driver clears it once the user has agreed
        self._min_fps, self._tints = min_fps, tints
        self._started_at: float | None = None
        self._slow_since = math.inf
        self._frame_times = deque[float](maxlen=2 * STEADY_FRAMES)
        self._steady = deque[Sample](maxlen=STEADY_FRAMES)
        self._hint = Hint.NONE

    @classmethod
    def before(cls, display: Display, policy: Policy, tints: Tints) -> "FaceWait":
        shows_tints = Capability.TINT in policy.needs & display.offers
        return cls(
            awaits_key=display.asks_for_key, min_fps=policy.min_fps, tints=tints if shows_tints else None
        )

    def needs(self, time: float) -> Need:
        ready = len(self._steady) >= STEADY_FRAMES - 1 and not self.awaits_key
        return Need.GAZE | Need.FACE | Need.COLOUR if ready else Need.GAZE

    def see(self, sample: Sample) -> None:
        self._frame_times.append(sample.time)
        if self._steady and self._steady[-1].track != sample.track:
            self._steady.clear()
        if sample.gaze_features is not None:
            self._steady.append(sample)

    def advance(self, now: float) -> list[Event]:
        if self._started_at is None:
            self._started_at = now
            self.due = now + FACE_WAIT_SECONDS
        is_steady = len(self._steady) == STEADY_FRAMES
        if self.awaits_key:
            self.due = now + FACE_WAIT_SECONDS
            if now >= self._started_at + KEY_WAIT_SECONDS:
                self.outcome = Outcome(Status.CANCELLED, NO_KEY)
        elif is_steady and self._is_too_slow():
            self._slow_since = min(self._slow_since, now)
            if now >= min(self._slow_since + SLOW_WAIT_SECONDS, self.due):
                self.outcome = Outcome(Status.NO_CAMERA, TOO_SLOW)
        elif is_steady and self._steady[-1].embedding is not None:
            self.face, self.due = self._steady[-1], now
            return []
        elif now >= self.due:
            self.outcome = Outcome(Status.NO_FACE, UNCLEAR if is_steady else NO_FACE)
        before, self._hint = self._hint, self._guidance(now - self._started_at)
        return [] if self._hint is before else [self._hint]

    def _is_too_slow(self) -> bool:
        """By the shortest interval, since frames are skipped while a face is being found."""
        return min(later - earlier for earlier, later in pairwise(self._frame_times)) * self._min_fps > 1

    def _guidance(self, waited: float) -> Hint:
        if not self._steady:
            return Hint.FIT if waited > GUIDE_AFTER_SECONDS else Hint.FOLLOW
        return Hint.CLOSER if self._steady[-1].distance_mm > TOO_FAR_MM else Hint.FOLLOW
