"""Shows the gliding dot, and records the two streams' answer."""

import math
from collections.abc import Sequence

import numpy as np

from gazekey.auth.challenge.freshness import Chooser, choose_secretly
from gazekey.auth.evidence import Reason
from gazekey.auth.face_wait import FaceWait
from gazekey.auth.procedure import Event
from gazekey.auth.verdict import refuse
from gazekey.common.arrays import Array
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Area, Dot, Hint
from gazekey.ma2018.route import (
    DROPPED_SECONDS,
    FPS,
    ROUND_FRAMES,
    ROUND_SECONDS,
    TURN_SECONDS,
    Route,
    frame_times,
)
from gazekey.ma2018.streams import Reading, StreamedSample
from gazekey.ma2018.take import Take

FEWEST_READINGS = ROUND_FRAMES // 3  # in a round; a camera in dim light may halve its rate


class Gliding:
    """One round for each hint. `take` is set if every round was seen, and `face` from the first dot on."""

    def __init__(self, area: Area, hints: Sequence[Hint], choose: Chooser = choose_secretly) -> None:
        self.outcome: Outcome | None = None
        self.due = 0.0
        self._wait, self._start = FaceWait(), math.inf
        self.take: Take | None = None
        self.face: Array | None = None
        self.area = area
        self._hints, self._route = hints, Route(area, choose)
        self._shown: list[Event] = []
        self._readings: list[tuple[float, Reading]] = []
        self._rounds: list[tuple[Array, Array]] = []

    def _conclude(self, take: Take) -> Outcome:
        return Outcome(Status.OK, "Recorded.")

    def needs(self, time: float) -> Need:
        return Need.STREAMS if self._wait.face else self._wait.needs(time)

    def see(self, sample: Sample) -> None:
        seconds = sample.time - self._start
        if self._wait.face is None:
            self._wait.see(sample)
        elif isinstance(sample, StreamedSample) and sample.reading and seconds >= DROPPED_SECONDS:
            self._readings.append((seconds, sample.reading))

    def advance(self, now: float) -> list[Event]:
        if self.outcome:
            return []
        if self._wait.face is None:
            events = self._wait.advance(now)
            self.outcome, self.due = self._wait.outcome, self._wait.due
            if (first := self._wait.face) is None:
                return events
            self.face, self._start = first.embedding, now
        return self._glide(now)

    def _glide(self, now: float) -> list[Event]:
        if now < self.due:
            return []
        tick = math.floor((now - self._start) * FPS + 1e-6)
        rests = tick % ROUND_FRAMES < TURN_SECONDS * FPS  # then nothing happens before a whole second
        self.due = self._start + (tick // FPS + 1 if rests else (tick + 1) / FPS)
        if tick >= FPS * (DROPPED_SECONDS + ROUND_SECONDS * (len(self._rounds) + 1)):
            self._close_round()
        if self.outcome:
            return []
        dot = Dot(*self._route.dots(np.array(tick / FPS)).tolist())
        before, self._shown = self._shown, [self._hints[len(self._rounds)], dot]
        return [event for event in self._shown if event not in before]

    def _close_round(self) -> None:
        if len(self._readings) < FEWEST_READINGS:
            self.outcome = refuse(Reason.UNFINISHED)
            return
        seconds, readings = zip(*self._readings, strict=True)
        gaze, representation = map(np.array, zip(*readings, strict=True))
        frames = frame_times(len(self._rounds) + 1)[-1]
        evenly = np.column_stack([np.interp(frames, seconds, axis) for axis in gaze.T])
        mean = representation.mean(axis=0)
        self._rounds.append((evenly, mean / np.linalg.norm(mean)))
        self._readings.clear()
        if len(self._rounds) == len(self._hints):
            gaze, representation = map(np.array, zip(*self._rounds, strict=True))
            self.take = Take(gaze, self._route.targets(len(gaze)), representation)
            self.outcome = self._conclude(self.take)
