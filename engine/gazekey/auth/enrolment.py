"""Enrolment: dots at an easy pace, then four turns of the head. At most 25 s, with the wait for a face."""

import math
from collections import deque

from gazekey.auth.assessment import TURNS, Stage, assess
from gazekey.auth.challenge.freshness import Chooser, choose_secretly
from gazekey.auth.look import Look
from gazekey.auth.procedure import DotProcedure, Event
from gazekey.auth.tints import Tints
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Area, Dot, Hint

DOT_SECONDS = 0.85
TURN_SECONDS = 2.3
# Long jumps in every direction. The order is no secret: the password guards enrolment.
TOUR = (
    (0, 0), (-1, 1), (1, -1), (0, 1), (-1, -1), (1, 1), (-1, 0),
    (0.5, -1), (1, 0), (-0.5, 1), (0, -1), (0.5, 0.5), (-0.5, -0.5), (0, 0),
)  # fmt: skip
FACE_IN_LAST_SECONDS = 0.3


class Enrolment(DotProcedure):
    """`look` is set if the outcome is good enough to keep."""

    def __init__(self, area: Area, choose: Chooser = choose_secretly) -> None:
        super().__init__()
        self.look: Look | None = None
        self._area = area
        self._plan = deque(
            [(Dot(*place), Hint.NONE, DOT_SECONDS) for place in TOUR]
            + [(Dot(0, 0), turn, TURN_SECONDS) for turn in TURNS]
        )
        self._stages: list[Stage] = []
        self._stage_ends = -math.inf
        self._tints = Tints(choose)

    def _begin(self, sample: Sample, now: float) -> list[Event]:
        return []

    def _needs(self, time: float) -> Need:
        wanted = self._stages and self._stages[-1].embedding is None
        late = time > self._stage_ends - FACE_IN_LAST_SECONDS
        return Need.GAZE | Need.COLOUR | (Need.FACE if wanted and late else Need.TRACK)

    def _see(self, sample: Sample) -> None:
        self._tints.see(sample)
        if self._stages and sample.cues is not None:
            self._stages[-1].samples.append(sample)
            if sample.embedding is not None:
                self._stages[-1].embedding = sample.embedding

    def _advance(self, now: float) -> list[Event]:
        events: list[Event] = [*self._tints.advance(now)]
        if now >= self._stage_ends:
            if not self._plan:
                self.look, self.outcome = assess(self._stages, self._area, self._tints)
                return []
            dot, hint, seconds = self._plan.popleft()
            self._stage_ends = now + seconds
            self._stages.append(Stage(dot, hint, now, self._stage_ends))
            events += [hint, dot]
        self.due = min(self._stage_ends, self._tints.due)
        return events
