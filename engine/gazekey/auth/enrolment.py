"""Enrolment: dots at an easy pace, a smile, and four guided turns of the head. About 24 s, at most 35."""

import math
from collections import deque
from collections.abc import Sequence

from gazekey.auth.assessment import SIDEWAYS, TURNS, Stage, assess, resting_turn
from gazekey.auth.challenge.freshness import Chooser, choose_secretly
from gazekey.auth.cues import Cues
from gazekey.auth.evidence import Reason
from gazekey.auth.face_wait import FaceWait
from gazekey.auth.head_turn import GOAL_DEG
from gazekey.auth.liveness.smile import SmileCheck
from gazekey.auth.look import Look
from gazekey.auth.policy import STANDARD, Display, Policy
from gazekey.auth.procedure import Event, ExtraEnrolment
from gazekey.auth.smile_meter import SmileMeter
from gazekey.auth.tints import Tints
from gazekey.auth.turn_guide import TurnGuide, in_steps
from gazekey.auth.verdict import refuse
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import CENTRE, NO_GUIDE, NO_SMILE, NO_TINT, Dot, Hint, Progress, Smile

DOT_SECONDS = 0.85
MOVE_SECONDS = 2.3  # and as long again for a move that is not done by then
# Long jumps in every direction. The order is no secret: the password guards enrolment.
TOUR = (
    (0, 0), (-1, 1), (1, -1), (0, 1), (-1, -1), (1, 1), (-1, 0),
    (0.5, -1), (1, 0), (-0.5, 1), (0, -1), (0.5, 0.5), (-0.5, -0.5), (0, 0),
)  # fmt: skip
MOVES = (Hint.SMILE, *TURNS)  # a head that is still on its way back from a turn would hide the smile
FACE_IN_LAST_SECONDS = 0.3
NOD_DEG = 5.0  # up and down; only the face match learns from these


class Enrolment:
    """A `Procedure`. `look` is set if the outcome is good enough to keep."""

    def __init__(
        self,
        display: Display,
        policy: Policy = STANDARD,
        choose: Chooser = choose_secretly,
        extra: ExtraEnrolment | None = None,
        moves: Sequence[Hint] = MOVES,
    ) -> None:
        self.look: Look | None = None
        self.outcome: Outcome | None = None
        self.due = 0.0
        self.tints = Tints(choose, display.kind)
        self.wait = FaceWait.before(display, policy, self.tints)
        self._display, self._policy, self._extra = display, policy, extra
        moves = [move for move in moves if move is not Hint.SMILE or SmileCheck.name in policy.checks]
        self._plan = deque(
            [(Dot(*place), Hint.NONE, DOT_SECONDS) for place in TOUR]
            + [(CENTRE, move, MOVE_SECONDS) for move in moves]
        )
        self._guide: TurnGuide | None = None
        self._smile, self._cues = SmileMeter(), Cues()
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
        relief = Need.RELIEF if self._stages and self._stages[-1].hint in SIDEWAYS else Need.TRACK
        return Need.GAZE | Need.COLOUR | relief | (Need.FACE if wanted and late else Need.TRACK)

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
            self._see_move(sample)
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
        if now >= self._stage_ends and self._needs_more_time():
            stage = self._stages[-1]
            stage.end = self._stage_ends = now + MOVE_SECONDS
            stage.embedding = None
        elif now >= self._stage_ends:
            if self._lacks_smile():
                self.outcome = Outcome(Status.POOR, f"Nothing was saved. {SmileCheck.advice}")
                return []
            if not self._plan:
                return self._assess(now)
            events += self._next_stage(now)
        self.due = min(self._stage_ends, self.tints.due)
        smile = Smile(in_steps(self._smile.share)) if self._stages[-1].hint is Hint.SMILE else NO_SMILE
        return events + self._cues.show(now, self._guide.arrow if self._guide else NO_GUIDE, smile)

    def _next_stage(self, now: float) -> list[Event]:
        progress = Progress(len(self._stages) / (len(self._stages) + len(self._plan)))
        dot, hint, seconds = self._plan.popleft()
        self._guide = None
        if hint in TURNS and self._policy.checks and (rest := resting_turn(self._stages)) is not None:
            self._guide = TurnGuide(TURNS[hint], rest, rest, GOAL_DEG if hint in SIDEWAYS else NOD_DEG)
        self._stage_ends = now + seconds
        self._stages.append(Stage(dot, hint, now, self._stage_ends))
        return [hint, dot, progress]

    def _see_move(self, sample: Sample) -> None:
        if self._guide and sample.track is not None:
            self._guide.see(sample.turn)
        if self._stages and self._stages[-1].hint is Hint.SMILE:
            self._smile.see(sample)

    def _needs_more_time(self) -> bool:
        if not self._stages or self._stages[-1].end - self._stages[-1].start > 1.5 * MOVE_SECONDS:
            return False
        return self._lacks_smile() or (self._guide is not None and not self._guide.is_done)

    def _lacks_smile(self) -> bool:
        return any(stage.hint is Hint.SMILE for stage in self._stages[-1:]) and self._smile.share < 1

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
        return [NO_TINT, NO_GUIDE, NO_SMILE]

    def _run_extra(self, extra: ExtraEnrolment, assessed: tuple[Look, Outcome], now: float) -> list[Event]:
        events = extra.advance(now)
        self.due, self.outcome = extra.due, extra.outcome
        if extra.outcome and extra.outcome.status is Status.OK:
            self.look, self.outcome = assessed
        return events
