"""The dot jumps, and the eyes' answer to each jump is scored, in the frames that also show the face."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from gazekey.auth.challenge.freshness import Chooser, DrawKind, FreshnessTest
from gazekey.auth.challenge.second_factor import SecondFactor
from gazekey.auth.challenge.targets import TargetPool
from gazekey.auth.challenge.timing import WINDOW, settled
from gazekey.auth.evidence import Answer
from gazekey.auth.identity import FaceMatch
from gazekey.auth.look import Look
from gazekey.common.arrays import Array
from gazekey.common.sample import GAZE_FEATURES, Need, Sample
from gazekey.common.stimulus import Dot

FACE_DELAYS = np.linspace(0, WINDOW / 2, 8).tolist()  # seconds into a window
EVEN_CHANCES = np.full(len(FACE_DELAYS), 1 / len(FACE_DELAYS))
LATE_FRAME_SECONDS = 0.15  # uvcvideo stamps a frame at its first packet, up to an interval before it arrives
READING_GAP_SECONDS = 0.05  # frames that follow more closely add cost and no evidence
HASTE_DEG = 0.25  # eyes land less exactly at a login's pace than at an enrolment's


@dataclass
class _Window:
    """When the answer to one jump is read, and what was seen then."""

    opens: float
    closes: float
    face_due: float
    gaze_features: list[Array] = field(default_factory=list)
    embedding: Array | None = None
    read_at: float = -math.inf


class DotChallenge:
    """The response model, the geometry and the pace are fixed here, before any draw."""

    def __init__(
        self, look: Look, pool: TargetPool, face: FaceMatch, alpha: float, choose: Chooser, *, tracker: bool
    ) -> None:
        self.due = -math.inf
        self.first_dot_at: float | None = None
        noise_deg = np.hypot([each.noise_deg for each in look.calibrations], HASTE_DEG)
        self.test = FreshnessTest(pool, noise_deg, alpha, choose)
        self.second = SecondFactor(pool, alpha) if tracker else None
        self._look, self._pool, self._face, self._choose = look, pool, face, choose
        self._windows: deque[_Window] = deque()
        self._next_jump = -math.inf
        self._latest_frame = self._next_frame = -math.inf  # stamps: seen, and expected
        self._answer: Answer | None = None

    def answer(self) -> Answer | None:
        return self._answer

    def needs(self, time: float) -> Need:
        window = self._open_window(time)
        if window is None:
            return Need.TRACK
        if window.embedding is None and time >= window.face_due:
            return Need.GAZE | Need.FACE
        return Need.GAZE if time >= window.read_at + READING_GAP_SECONDS else Need.TRACK

    def see(self, sample: Sample) -> None:
        self._latest_frame, self._next_frame = sample.time, 2 * sample.time - self._latest_frame
        if (window := self._open_window(sample.time)) and sample.gaze_features is not None:
            window.gaze_features.append(sample.gaze_features)
            window.read_at = sample.time
            if window.embedding is None and sample.time >= window.face_due:  # not one that a smile has timed
                window.embedding = sample.embedding

    def advance(self, now: float) -> list[Dot]:
        while self._windows and now >= self._complete_at(self._windows[0]):
            self._score(self._windows.popleft())
            if self._answer or self._face.answer() is Answer.FAILED:
                self._windows.clear()
                return []
        dots = [self._jump(now)] if now >= self._next_jump else []
        self.due = min(self._next_jump, self._complete_at(self._windows[0]) if self._windows else math.inf)
        return dots

    def _complete_at(self, window: _Window) -> float:
        """A frame that is stamped within the window may still be on its way."""
        return window.closes + (LATE_FRAME_SECONDS if self._next_frame < window.closes - 1e-6 else 0)

    def _open_window(self, time: float) -> _Window | None:
        for window in self._windows:
            if window.opens <= time < window.closes:
                return window
        return None

    def _jump(self, now: float) -> Dot:
        timing = self._look.timing
        # Which frame gives the face is secret, so that no single frame can be swapped.
        face_due = now + timing.opens + FACE_DELAYS[self._choose(EVEN_CHANCES, DrawKind.FACE_DELAY)]
        target = self.test.draw()
        self._windows.append(_Window(now + timing.opens, now + timing.closes, face_due))
        if self.second:
            self.second.follow(target)
        self._next_jump = now + timing.pace if self.test.can_draw else math.inf
        if self.first_dot_at is None:
            self.first_dot_at = now
        return Dot(*self._pool.dots[target].tolist())

    def _score(self, window: _Window) -> None:
        """Only a window that shows the right face can add evidence."""
        right_face = window.embedding is not None and self._face.matches(window.embedding)
        features = np.reshape(window.gaze_features, (-1, GAZE_FEATURES))
        gaze = settled(np.hstack([each.gaze(features) for each in self._look.calibrations]))
        self.test.score(gaze, may_gain=right_face)
        if self.second:
            self.second.score(window.opens, window.closes)
        tests = (self.test, self.second or self.test)
        if all(test.passed for test in tests):
            self._answer = Answer.PASSED
        elif any(test.failed for test in tests):
            self._answer = Answer.FAILED
