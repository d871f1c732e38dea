"""Carries out the engine's watch loop in virtual time, for `evaluate watch` and for campaigns."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from gazekey.auth.policy import Policy
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.watch_state import State
from gazekey.recordings.cuts import cut
from gazekey.recordings.recording import Recording
from gazekey.watch import actions, results
from gazekey.watch.eye_sense import READ_SECONDS
from gazekey.watch.eyes import EyeWatch
from gazekey.watch.loop import TICK_SECONDS, WatchLoop


class Sitter(Protocol):
    """Whoever is in the seat. The camera's work takes time, so those methods return when it ended."""

    def use_camera(
        self, now: float, action: actions.CheckFace | actions.CheckLight
    ) -> tuple[results.Result, float]: ...

    def hear_warning(self, now: float) -> None: ...

    def key_time(self, now: float, deadline: float) -> float:
        """When they start the challenge. Infinite for one who ignores it."""

    def follow_dot(self, now: float) -> tuple[bool, float]:
        """Whether the login passed, and when it ended."""


class Tracking(NamedTuple):
    watch: EyeWatch
    eyes: Recording  # on the watch's clock


class VirtualWatch:
    """The camera's work holds up the rest, and the tracker's samples are caught up with afterwards."""

    def __init__(
        self, policy: Policy, camera: bool, tracking: Tracking | None = None, start: float = 0.0
    ) -> None:
        """Before time 0, the tracker sees the owner."""
        self.now = start
        self.counts = Counter[State]()  # of warnings, questions and locks
        self.veils = 0
        self.first_asked: float | None = None
        self.distances: dict[float, float] = {}  # of each usable face, by time
        self._tracking = tracking
        self._read_until = 0.0
        self._key_at = math.inf
        self._loop = WatchLoop(policy, FACE_LIMITS)
        self._report(results.Sensors(camera=camera, tracker=tracking is not None))

    def run(self, sitter: Sitter, end: float, until: Sequence[State] = (State.LOCK,)) -> State | None:
        """Returns the first state of `until` that comes, or None at `end`. Nobody gives the password."""
        before = self._loop.state
        while self.now < end:
            if self.now >= self._key_at and self._loop.state is State.CHALLENGE:
                self._follow_dot(sitter)
            due = self._loop.advance(self.now)
            if (state := self._loop.state) is not before:
                self.counts[before := state] += 1
                if state is State.WARNING:
                    sitter.hear_warning(self.now)
            began = self.now
            for action in due:
                self._carry_out(action, sitter)
            if state in until:
                return state
            self.now = round(max(self.now, began + TICK_SECONDS), 6)
        return None

    def unlock_by_gaze(self) -> None:
        for result in (results.LockTried(confirmed=True), results.DotPassed(), results.SessionSeen()):
            self._report(result)

    def _report(self, result: results.Result) -> None:
        self._loop.report(self.now, result)

    def _carry_out(self, action: actions.Action, sitter: Sitter) -> None:
        if isinstance(action, actions.CheckFace | actions.CheckLight):
            seen, self.now = sitter.use_camera(self.now, action)
            self._report(seen)
            self.veils += isinstance(seen, results.LightSeen)
            if isinstance(seen, results.FaceSeen) and seen.distance is not None:
                self.distances[self.now] = seen.distance
        if isinstance(action, actions.ReadEyes) and self.now <= 0:
            self._report(results.EyesSeen(present=True))
        elif isinstance(action, actions.ReadEyes) and self._tracking:
            start = max(self._read_until, self.now - READ_SECONDS) if action.restart else self._read_until
            self._read_until = self.now
            self._report(self._tracking.watch.read(action, cut(self._tracking.eyes, start, self.now)))
        if isinstance(action, actions.AskForDot):
            self._key_at = sitter.key_time(self.now, self._loop.deadline)
        if isinstance(action, actions.AskForDot | actions.AskForPassword) and self.first_asked is None:
            self.first_asked = self.now

    def _follow_dot(self, sitter: Sitter) -> None:
        self._key_at = math.inf
        if self.now < self._loop.deadline:
            self._report(results.AttemptBegan())
            passed, self.now = sitter.follow_dot(self.now)
            self._report(results.DotPassed() if passed else results.DotFailed())
