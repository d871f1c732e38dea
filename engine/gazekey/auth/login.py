"""One attempt, on one face track: dots with a smile, a turn, and any extra method. Then `decide`."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from gazekey.auth.challenge.dots import DotChallenge
from gazekey.auth.challenge.freshness import Chooser, choose_secretly
from gazekey.auth.challenge.targets import TargetPool
from gazekey.auth.evidence import Answer, Evidence, Reason
from gazekey.auth.face_wait import FaceWait
from gazekey.auth.identity import FaceMatch, face_distance
from gazekey.auth.liveness.checks import LivenessChecks
from gazekey.auth.look import Look
from gazekey.auth.policy import OUTDATED, STANDARD, Display, Policy
from gazekey.auth.procedure import Event, ExtraChallenge, Notice
from gazekey.auth.tints import Tints
from gazekey.auth.verdict import decide
from gazekey.common.arrays import Array
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import CENTRE, NO_GUIDE, NO_SMILE, NO_TINT, Hint, Progress

DOTS_SHARE, LEFT_BY_A_DOT = 0.8, 0.7  # of the progress ring


class Phase(Enum):
    WAITING = auto()
    DOTS = auto()
    TURN = auto()
    EXTRA = auto()


class Login:
    """A `Procedure`. Its parts gather evidence. `look`, `dots` and `liveness` are set once a face is seen."""

    def __init__(
        self,
        looks: Sequence[Look],
        display: Display,
        policy: Policy = STANDARD,
        choose: Chooser = choose_secretly,
        *,
        tracker: bool = False,
        extra: ExtraChallenge | None = None,
    ) -> None:
        self._looks = policy.usable(looks)
        self._display, self._policy, self._choose = display, policy, choose
        self._with_tracker, self._extra = tracker, extra
        self._face = FaceMatch(self._looks, policy.face_threshold)
        self._one_track = True
        self.phase = Phase.WAITING
        self.tints = Tints(choose, display.kind)
        self.wait = FaceWait.before(display, policy, self.tints)
        self.liveness: LivenessChecks | None = None
        self.due = 0.0
        self.outcome = None if self._looks else Outcome(Status.OUTDATED, OUTDATED)

    @property
    def evidence(self) -> Evidence:
        return Evidence(
            one_track=self._one_track,
            face=self._face.answer(),
            freshness=None if self.phase is Phase.WAITING else self.dots.answer(),
            checks=self.liveness.answers() if self.liveness else {},
            objection=self._extra.objection if self._extra else None,
        )

    @property
    def margins(self) -> dict[str, float]:
        """For evaluation: how far each test was on its passing side. The daemon tells nobody."""
        if self.phase is Phase.WAITING:
            return {}
        checks = self.liveness.margins() if self.liveness and self.phase is not Phase.DOTS else {}
        return {"freshness": self.dots.test.margin, **checks}

    def needs(self, time: float) -> Need:
        if self.phase is Phase.WAITING:
            return self.wait.needs(time)
        if self.phase is Phase.EXTRA and self._extra:
            return self._extra.needs(time)
        return self.dots.needs(time) | (self.liveness.needs(time) if self.liveness else Need.TRACK)

    def see(self, sample: Sample) -> None:
        if self.wait.face is None:
            self.wait.see(sample)
        elif sample.track != self.wait.face.track:
            self._one_track = False
        elif self.phase is Phase.EXTRA and self._extra:
            self._extra.see(sample)
        else:
            self.dots.see(sample)
            if self.liveness:
                self.liveness.see(sample)

    def see_tracker(self, time: Array, gaze: Array) -> None:
        if self.phase is Phase.DOTS and self.dots.second:
            self.dots.second.see(time, gaze)

    def advance(self, now: float) -> list[Event]:
        if self.outcome:
            return []
        if self.phase is Phase.WAITING:
            return self._wait_for_face(now)
        step = {Phase.DOTS: self._show_dots, Phase.TURN: self._watch_turn, Phase.EXTRA: self._run_extra}
        events = step[self.phase](now) if self._one_track else None
        if events is None or self._face.answer() is Answer.FAILED:
            self.outcome = self._verdict(now)
            return []
        if self.liveness and self.phase is not Phase.EXTRA:
            events += [*self.tints.advance(now), *self.liveness.cues(now)]
            self.due = min(self.due, self.tints.due)
        return events

    def _wait_for_face(self, now: float) -> list[Event]:
        events = self.wait.advance(now)
        self.outcome, self.due = self.wait.outcome, self.wait.due
        if (first := self.wait.face) is None or (face := first.embedding) is None:
            return events
        if refusal := self._policy.unsupported(self._display, colour=first.colour is not None):
            self.outcome = refusal
            return []
        self.look = min(self._looks, key=lambda look: face_distance(look.embeddings, face))
        pool = TargetPool.on_display(self._display.area, first.distance_mm, np.array(self._display.dots))
        self.dots = DotChallenge(
            self.look, pool, self._face, self._policy.alpha, self._choose, tracker=self._with_tracker
        )
        if self._policy.checks:
            self.liveness = LivenessChecks(
                self.look, self._looks, self._face, self._choose, self.tints, self._policy.checks
            )
        self.phase = Phase.DOTS
        return [Hint.NONE, Notice.FIRST_DRAW_NEXT]

    # Each of the next four returns what to show, or None when it is time to decide.

    def _show_dots(self, now: float) -> list[Event] | None:
        events: list[Event] = [*self.dots.advance(now)]
        self.due = self.dots.due
        if self.dots.answer() is None:
            return [*events, self._progress()] if events else []
        if self.dots.answer() is not Answer.PASSED:
            return None
        if self.liveness is None:
            return self._start_extra(now)
        self.liveness.turn.start(now + self.look.timing.opens)
        self.phase, self.due = Phase.TURN, self.liveness.turn.closes
        return [CENTRE, Progress(DOTS_SHARE)]

    def _watch_turn(self, now: float) -> list[Event] | None:
        assert self.liveness is not None
        self.due = self.liveness.turn.closes
        return self._start_extra(now) if self.liveness.are_settled(now) else []

    def _start_extra(self, now: float) -> list[Event] | None:
        """Only if nothing else stands in the way."""
        if self._extra is None:
            return None
        if decide(self.evidence, self._policy).details.get("reason") != Reason.UNFINISHED:
            return None
        self.phase, self.due = Phase.EXTRA, now
        return [NO_TINT, NO_GUIDE, NO_SMILE, Hint.NONE]

    def _run_extra(self, now: float) -> list[Event] | None:
        assert self._extra is not None
        events = self._extra.advance(now)
        self.due = self._extra.due
        return None if self._extra.outcome else events

    def _progress(self) -> Progress:
        """By the count of dots alone: the evidence would tell a look-alike which frames had matched."""
        return Progress(DOTS_SHARE * (1 - LEFT_BY_A_DOT**self.dots.test.scored))

    def _verdict(self, now: float) -> Outcome:
        outcome, began = decide(self.evidence, self._policy), self.dots.first_dot_at
        took = {"jumps": max(self.dots.test.scored - 1, 0), "seconds": 0.0 if began is None else now - began}
        return outcome._replace(details={**outcome.details, **took})
