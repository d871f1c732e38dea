"""The first part of a login: fresh eye movements and the enrolled face, in the same frames of one track."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gazekey.auth.challenge.freshness import ALPHA, Chooser, FreshnessTest, choose_secretly
from gazekey.auth.challenge.second_factor import SecondFactor
from gazekey.auth.challenge.targets import CUE_DOTS, DOTS, TargetPool
from gazekey.auth.challenge.timing import WINDOW, settled
from gazekey.auth.identity import face_distance, nearest_face
from gazekey.auth.look import Look
from gazekey.auth.procedure import DotProcedure, Event, Notice
from gazekey.common.arrays import Array
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import CUES, Need, Sample
from gazekey.common.stimulus import Area, Dot, Hint

MAX_MISMATCHES = 2  # or a look-alike could wait for his lucky frames
FACE_DELAYS = np.linspace(0, WINDOW / 2, 8).tolist()
EVEN_CHANCES = np.full(len(FACE_DELAYS), 1 / len(FACE_DELAYS))
HASTE_DEG = 0.25  # eyes land less exactly at a login's pace than at an enrolment's

RECOGNISED = "Recognised."
NOT_RECOGNISED = "The face was not recognised. With new glasses or a new camera, run: gazekey enroll --add"
NOT_FOLLOWED = "The eyes did not follow the dot."
FACE_LOST = "The face was lost. Stay in view until the dot is gone."


@dataclass(frozen=True)
class Strictness:
    alpha: float = ALPHA
    face_threshold: float = FACE_LIMITS.standard
    needs_tints: bool = False  # so text cues are refused


STANDARD = Strictness()
LEVELS = {"standard": STANDARD, "strict": Strictness(1e-7, FACE_LIMITS.strict, needs_tints=True)}


@dataclass
class _Step:
    opens: float
    closes: float
    face_due: float
    cues: list[Array] = field(default_factory=list)
    face_distance: float | None = None


class Following(DotProcedure):
    """It checks nothing for spoofs: the service runs a `Login`."""

    def __init__(
        self,
        looks: Sequence[Look],
        area: Area,
        strictness: Strictness = STANDARD,
        choose: Chooser = choose_secretly,
        *,
        tracker: bool = False,
        cues: bool = False,
    ) -> None:
        super().__init__()
        self._looks, self._area, self._strictness, self._choose = looks, area, strictness, choose
        self._steps: deque[_Step] = deque()
        self._mismatches = 0
        self._is_followed = False
        self._first_dot_at: float | None = None
        self._with_tracker, self._cues = tracker, cues
        self._second: SecondFactor | None = None

    @property
    def evidence(self) -> float:
        """For evaluation: the log of the martingale. The service tells nobody."""
        return self._test.evidence if self._begun else 0.0

    def see_tracker(self, time: Array, gaze: Array) -> None:
        if self._second:
            self._second.see(time, gaze)

    def _begin(self, sample: Sample, now: float) -> list[Event]:
        """Fixes the response model, the geometry and the pace, before any draw."""
        face = sample.embedding
        assert face is not None
        self._look = min(self._looks, key=lambda look: face_distance(look.embeddings, face))
        self._track = sample.track
        self._next_jump = now
        self._timing = self._look.timing.for_cues() if self._cues else self._look.timing
        self._dots = CUE_DOTS if self._cues else DOTS
        lay_out = TargetPool.for_cues if self._cues else TargetPool.on_display
        pool = lay_out(self._area, sample.distance_mm)
        noise = np.hypot(self._look.calibration.noise_deg, HASTE_DEG)
        self._test = FreshnessTest(pool, noise, self._strictness.alpha, self._choose)
        self._second = SecondFactor(pool, self._strictness.alpha) if self._with_tracker else None
        return [Hint.NONE, Notice.FIRST_DRAW_NEXT]

    def _open_step(self, time: float) -> _Step | None:
        for step in self._steps:
            if step.opens <= time < step.closes:
                return step
        return None

    def _needs(self, time: float) -> Need:
        step = self._open_step(time)
        if step is None:
            return Need.TRACK
        return Need.GAZE | Need.FACE if step.face_distance is None and time >= step.face_due else Need.GAZE

    def _see(self, sample: Sample) -> None:
        if sample.track != self._track:
            self._finish(Status.NO_MATCH, FACE_LOST, sample.time)
        elif (step := self._open_step(sample.time)) and sample.cues is not None:
            step.cues.append(sample.cues)
            if sample.embedding is not None and step.face_distance is None:
                step.face_distance = nearest_face(self._looks, sample.embedding)

    def _advance(self, now: float) -> list[Event]:
        while self._steps and now >= self._steps[0].closes and not self.outcome:
            self._close(self._steps.popleft(), now)
        if self.outcome or self._is_followed:
            return []
        events: list[Event] = [self._jump(now)] if now >= self._next_jump else []
        self.due = min(self._next_jump, self._steps[0].closes if self._steps else math.inf)
        return events

    def _jump(self, now: float) -> Dot:
        timing = self._timing
        # Which frame gives the face is secret, so that no single frame can be swapped.
        face_due = now + timing.opens + FACE_DELAYS[self._choose(EVEN_CHANCES)]
        target = self._test.draw()
        self._steps.append(_Step(now + timing.opens, now + timing.closes, face_due))
        if self._second:
            self._second.follow(target)
        self._next_jump = now + timing.pace if self._test.can_draw else math.inf
        if self._first_dot_at is None:
            self._first_dot_at = now
        return Dot(*self._dots[target].tolist())

    def _close(self, step: _Step, now: float) -> None:
        distance = step.face_distance
        matches = distance is not None and distance <= self._strictness.face_threshold
        self._mismatches += distance is not None and not matches
        # Only a window that shows the right face can add evidence.
        gaze = self._look.calibration.gaze(np.reshape(step.cues, (-1, CUES)))
        self._test.score(settled(gaze), may_gain=matches)
        if self._second:
            self._second.score(step.opens, step.closes)
        tests = (self._test, self._second or self._test)
        if self._mismatches > MAX_MISMATCHES or (distance or 0) > FACE_LIMITS.stranger:
            self._finish(Status.NO_MATCH, NOT_RECOGNISED, now)
        elif all(test.passed for test in tests):
            self._is_followed = True
            self._steps.clear()
            self._followed(now)
        elif any(test.failed for test in tests):
            self._finish(Status.NO_MATCH, NOT_FOLLOWED, now)

    def _followed(self, now: float) -> None:
        self._finish(Status.MATCH, RECOGNISED, now)

    def _finish(self, status: Status, message: str, now: float) -> None:
        seconds = 0.0 if self._first_dot_at is None else now - self._first_dot_at
        self.outcome = Outcome(status, message, {"jumps": max(self._test.scored - 1, 0), "seconds": seconds})
