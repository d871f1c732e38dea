"""No dot shows until the user has agreed, a face is tracked, and the light checks could work.

Nothing is counted yet, so nothing here may use the enrolment: a refusal would tell of it for free.
"""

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
LIGHT_WAIT_SECONDS = 0.5  # after the second tint, for its light to show
TOO_FAR_MM = 850  # beyond it an iris is under 9 pixels wide
CHIN_UP_DEG = 17  # from there the lids hide much of the irises; real people at a desk showed up to 16
CHIN_WAIT_SECONDS = 2.5  # for it to come down; then the dots begin anyway
STEADY_FRAMES = 3
# As `swing` gives them. Both lie between simulated daylight and simulated sunlight.
LEAST_SWING = 0.005
LEAST_SIGNAL = 0.008
# A slow camera has a frame or two to time each step by. Between the simulated cheap and good laptops.
SLOW_FPS, LEAST_SLOW_SWING = 13.5, 0.09

NO_KEY = "No key was pressed in the gazekey window."
NO_FACE = "No face with open eyes was seen. Face the camera, in light."
UNCLEAR = "The face is too small or blurred. Sit closer, add light, or wipe the lens."
TOO_SLOW = "The camera gives too few frames, as in the dark or on a very busy machine. Add light."
TOO_FAINT = "The camera is slow in this light, and the screen is dim. Add light, or make the screen brighter."
TOO_BRIGHT = "The screen's light does not show on your face. Make the screen brighter, or avoid sunlight."


class FaceWait:
    """A procedure that ends with `face`, a sample that holds an embedding, or else with an `outcome`."""

    def __init__(self, *, awaits_key: bool = False, min_fps: float = 0, tints: Tints | None = None) -> None:
        self.face: Sample | None = None
        self.outcome: Outcome | None = None
        self.due = 0.0
        self.awaits_key = awaits_key  # the driver clears it once the user has agreed
        self.awaits_light = tints is not None  # a replay clears it, since its dots have been shown
        self.awaits_pose = True  # likewise
        self._chin_up_until: float | None = None
        self._is_chin_up = False
        self._min_fps, self._tints = min_fps, tints
        self._started_at: float | None = None
        self._slow_since = self._deadline = math.inf
        self._frame_times = deque[float](maxlen=3 * STEADY_FRAMES)
        self._steady = deque[Sample](maxlen=STEADY_FRAMES)
        self._hint = Hint.NONE

    @classmethod
    def before(cls, display: Display, policy: Policy, tints: Tints) -> "FaceWait":
        shows_tints = Capability.TINT in policy.needs & display.offers
        return cls(
            awaits_key=display.asks_for_key, min_fps=policy.min_fps, tints=tints if shows_tints else None
        )

    def needs(self, time: float) -> Need:
        if self.awaits_key:
            return Need.GAZE
        if self._has_face():
            return Need.COLOUR
        return Need.GAZE | Need.COLOUR | (Need.FACE if len(self._steady) >= STEADY_FRAMES - 1 else Need.TRACK)

    def see(self, sample: Sample) -> None:
        self._frame_times.append(sample.time)
        if self._tints:
            self._tints.see(sample)
        if self._steady and self._steady[-1].track != sample.track:
            self._steady.clear()
        self._note_chin(sample)
        if self._is_chin_up:
            self._steady.clear()
        elif sample.gaze_features is not None and not self._has_face():
            self._steady.append(sample)

    def advance(self, now: float) -> list[Event]:
        if self._started_at is None:
            self._started_at, self._deadline = now, now + FACE_WAIT_SECONDS
        if self.awaits_key:
            self._deadline = now + FACE_WAIT_SECONDS
            if now >= self._started_at + KEY_WAIT_SECONDS:
                self.outcome = Outcome(Status.CANCELLED, NO_KEY)
        elif self._has_face() and not self._is_too_slow() and self._shows_light():
            self.face, self.due = self._steady[-1], now
            if self._tints:
                self._tints.judged_from = now
            return []
        else:
            self.outcome = self._refusal(now)
        self.due = self._deadline
        before, self._hint = self._hint, self._guidance(now - self._started_at)
        return [*self._next_tint(now), *([] if self._hint is before else [self._hint])]

    def _note_chin(self, sample: Sample) -> None:
        """As with a laptop on the knees."""
        is_up = self.awaits_pose and not self.awaits_key and sample.turn[1] > CHIN_UP_DEG
        if is_up and self._chin_up_until is None:
            self._chin_up_until = sample.time + CHIN_WAIT_SECONDS
            self._deadline += CHIN_WAIT_SECONDS
        self._is_chin_up = is_up and sample.time < (self._chin_up_until or 0)

    def _refusal(self, now: float) -> Outcome | None:
        is_steady, is_late = len(self._steady) == STEADY_FRAMES, now >= self._deadline
        if is_steady and self._is_too_slow():
            self._slow_since = min(self._slow_since, now)
            has_waited = now >= self._slow_since + SLOW_WAIT_SECONDS
            return Outcome(Status.NO_CAMERA, TOO_SLOW) if is_late or has_waited else None
        if self._has_face():
            cause = TOO_FAINT if self._is_slower_than(SLOW_FPS) else TOO_BRIGHT
            return Outcome(Status.NO_CAMERA, cause) if is_late or self._light_had_time() else None
        return Outcome(Status.NO_FACE, UNCLEAR if is_steady else NO_FACE) if is_late else None

    def _next_tint(self, now: float) -> list[Event]:
        """The first at once, so that its step is there when the face is. More only with a face."""
        if (
            self._tints is None
            or self.awaits_key
            or self.outcome
            or (self._tints.changes and not self._steady)
        ):
            return []
        events: list[Event] = [*self._tints.advance(now)]
        self.due = min(self.due, self._tints.due)
        return events

    def _has_face(self) -> bool:
        return len(self._steady) == STEADY_FRAMES and self._steady[-1].embedding is not None

    def _is_too_slow(self) -> bool:
        return self._is_slower_than(self._min_fps)

    def _is_slower_than(self, fps: float) -> bool:
        """By the shortest interval, since frames are skipped while a face is being found."""
        return min(later - earlier for earlier, later in pairwise(self._frame_times)) * fps > 1

    def _shows_light(self) -> bool:
        """Or cannot tell: a colourless camera has a refusal of its own."""
        if not (self._tints and self.awaits_light) or self._steady[-1].colour is None:
            return True
        swing, signal = self._tints.swing()
        least_swing = LEAST_SLOW_SWING if self._is_slower_than(SLOW_FPS) else LEAST_SWING
        return swing >= least_swing and signal >= LEAST_SIGNAL

    def _light_had_time(self) -> bool:
        """Two changes have come while this face was in view, or the first just before it."""
        assert self._tints is not None
        since = self._steady[0].time - LIGHT_WAIT_SECONDS
        sent = [change.sent for change in self._tints.changes if change.sent > since]
        return len(sent) > 1 and self._frame_times[-1] >= sent[1] + LIGHT_WAIT_SECONDS

    def _guidance(self, waited: float) -> Hint:
        if self._is_chin_up:
            return Hint.CHIN_DOWN
        if not self._steady:
            return Hint.FIT if waited > GUIDE_AFTER_SECONDS else Hint.FOLLOW
        return Hint.CLOSER if self._steady[-1].distance_mm > TOO_FAR_MM else Hint.FOLLOW
