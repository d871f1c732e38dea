"""Enrolment: dots at an easy pace, then four turns of the head. At most 25 s, with the wait for a face."""

import math
from collections import deque

from gazekey.auth.assessment import TURNS, Stage, assess
from gazekey.auth.challenge.freshness import Chooser, choose_secretly
from gazekey.auth.evidence import Reason
from gazekey.auth.face_wait import FaceWait
from gazekey.auth.look import Look
from gazekey.auth.policy import STANDARD, Display, Policy
from gazekey.auth.procedure import Event, ExtraEnrolment
from gazekey.auth.tints import Tints
from gazekey.auth.verdict import refuse
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import NO_TINT, Dot, Hint

DOT_SECONDS = 0.85
TURN_SECONDS = 2.3
# Long jumps in every direction. The order is no secret: the password guards enrolment.
TOUR = (
    (0, 0), (-1, 1), (1, -1), (0, 1), (-1, -1), (1, 1), (-1, 0),
    (0.5, -1), (1, 0), (-0.5, 1), (0, -1), (0.5, 0.5), (-0.5, -0.5), (0, 0),
)  # fmt: skip
FACE_IN_LAST_SECONDS = 0.3


class Enrolment:
    """A `Procedure`. `look` is set if the outcome is good enough to keep."""

    def __init__(
        self,
        display: Display,
        policy: Policy = STANDARD,
        choose: Chooser = choose_secretly,
        extra: ExtraEnrolment | None = None,
    ) -> None:
        self.look: Look | None = None
        self.outcome: Outcome | None = None
        self.due = 0.0
        self.tints = Tints(choose, display.kind)
        self.wait = FaceWait.before(display, policy, self.tints)
        self._display, self._policy, self._extra = display, policy, extra
        self._plan = deque(
            [(Dot(*place), Hint.NONE, DOT_SECONDS) for place in TOUR]
            + [(Dot(0, 0), turn, TURN_SECONDS) for turn in TURNS]
        )
        self._stages: list[Stage] = []
        self._stage_ends = -math.inf
        self._track: int | None = None
        self._assessed: tuple[Look, Outcome] | None = None  # while the extra method enrols

    def needs(self, time: float) -> Need:
        if self.wait.face is None:
            return self.wait.needs(time)
        if self._assessed and self._extra:
            return self._extra.needs(time)
        wanted = self._stages and self._stages[-1].embedding is None
        late = time > self._stage_ends - FACE_IN_LAST_SECONDS
        return Need.GAZE | Need.COLOUR | (Need.FACE if wanted and late else Need.TRACK)

    def see(self, sample: Sample) -> None:
        if self.wait.face is None:
            self.wait.see(sample)
        elif self._assessed and self._extra:
            if sample.track is None or sample.track != self._track:
                self.outcome = refuse(Reason.FACE_LOST)
            self._extra.see(sample)
        else:
            self._track = sample.track
            self.tints.see(sample)
            if self._stages and sample.gaze_features is not None:
                self._stages[-1].samples.append(sample)
                if sample.embedding is not None:
                    self._stages[-1].embedding = sample.embedding

    def advance(self, now: float) -> list[Event]:
        if self.outcome:
            return []
        if self.wait.face is None:
            return self._wait_for_face(now)
        if self._assessed and self._extra:
            return self._run_extra(self._extra, self._assessed, now)
        events: list[Event] = [*self.tints.advance(now)]
        if now >= self._stage_ends:
            if not self._plan:
                return self._assess(now)
            dot, hint, seconds = self._plan.popleft()
            self._stage_ends = now + seconds
            self._stages.append(Stage(dot, hint, now, self._stage_ends))
            events += [hint, dot]
        self.due = min(self._stage_ends, self.tints.due)
        return events

    def _wait_for_face(self, now: float) -> list[Event]:
        events = self.wait.advance(now)
        self.outcome, self.due = self.wait.outcome, self.wait.due
        if first := self.wait.face:
            self.outcome = self._policy.unsupported(self._display, colour=first.colour is not None)
        return events

    def _assess(self, now: float) -> list[Event]:
        baselines = bool(self._policy.checks)
        look, outcome = assess(self._stages, self._display.area, self.tints, baselines=baselines)
        if look is None or self._extra is None:
            self.look, self.outcome = look, outcome
            return []
        self._assessed, self.due = (look, outcome), now
        return [NO_TINT]

    def _run_extra(self, extra: ExtraEnrolment, assessed: tuple[Look, Outcome], now: float) -> list[Event]:
        events = extra.advance(now)
        self.due, self.outcome = extra.due, extra.outcome
        if extra.outcome and extra.outcome.status is Status.OK:
            self.look, self.outcome = assessed
        return events
