"""The watcher's state machine: from what the sensors saw to a warning, a challenge or a lock."""

import math

from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.watch_state import State

TICK_SECONDS = 0.2  # how often a driver calls `advance`
LOOK_SECONDS = 2.2
SECOND_LOOK_SECONDS = 0.2  # after a look that raised suspicion
UNSEEN_SECONDS = 15.0
WARNING_SECONDS = 10.0
CHALLENGE_SECONDS = 5.0  # to press the key
ATTEMPT_SECONDS = 20.0
PASSWORD_SECONDS = 20.0

# Each look adds its distance beyond the neutral one, in steps, to a suspicion that cannot fall below zero.
MOST_PER_LOOK, DOUBT = 3.0, 4.0  # so no single look decides


class WatchLoop:
    """Report what happens, then call `advance`. Reports that stop coming end in a lock."""

    def __init__(self, now: float, *, camera: bool, tracker: bool) -> None:
        self._camera, self._tracker = camera, tracker
        self._paused_until = self._camera_lent_until = -math.inf
        self.vouched(now)

    def vouched(self, now: float) -> None:
        """The owner passed a challenge, gave the password or unlocked the session."""
        self.state, self.deadline = State.WATCHING, math.inf
        self._face_at = self._eyes_at = self._look_due = now
        self._suspicion = 0.0
        self._answering = False

    def pause(self, now: float, seconds: float, *, camera_only: bool = False) -> None:
        """Only for an owner who has just proved it."""
        self.vouched(now)
        self._camera_lent_until = now + seconds
        self._paused_until = now if camera_only else now + seconds

    def resume(self, now: float) -> None:
        """Needs no proof, so it clears no doubt."""
        self._paused_until = self._camera_lent_until = now

    def wants_look(self, now: float) -> bool:
        return (
            self._has_camera(now) and now >= self._look_due and self.state in (State.WATCHING, State.WARNING)
        )

    def saw_face(self, now: float, distance: float | None) -> None:
        """`distance` is from the enrolment, or None if no usable face showed."""
        rise = 0.0 if distance is None else (distance - FACE_LIMITS.neutral) / FACE_LIMITS.step
        self._suspicion = max(self._suspicion + min(max(rise, -MOST_PER_LOOK), MOST_PER_LOOK), 0)
        self._look_due = now + (SECOND_LOOK_SECONDS if rise > 0 else LOOK_SECONDS)
        if rise < 0:
            self._face_at = now
        if self._suspicion >= DOUBT:
            self._ask(now, State.CHALLENGE)

    def camera_failed(self, now: float) -> None:
        """A video call may have taken it, and no dot can be checked without it."""
        self._ask(now, State.PASSWORD)

    def saw_eyes(self, now: float, *, present: bool, doubt: bool) -> None:
        if present:
            self._eyes_at = now
        if doubt:
            self._ask(now, State.CHALLENGE if self._has_camera(now) else State.PASSWORD)

    def attempt_began(self, now: float, extra_seconds: float = 0) -> None:
        """Extends the deadline, once."""
        if self.state is State.CHALLENGE and not self._answering and now < self.deadline:
            self._answering, self.deadline = True, now + ATTEMPT_SECONDS + extra_seconds

    def failed(self) -> None:
        """A challenge or a password went wrong."""
        if self.state in (State.CHALLENGE, State.PASSWORD):
            self.state = State.LOCK

    def advance(self, now: float) -> State:
        if not self._has_camera(now):
            self._face_at = now
        if not self._tracker or now < self._paused_until:
            self._eyes_at = now
        if now >= self.deadline:
            self.state = State.LOCK
        elif self.state in (State.WATCHING, State.PAUSED, State.WARNING):
            if now - min(self._face_at, self._eyes_at) < UNSEEN_SECONDS:
                self.state = State.PAUSED if now < self._paused_until else State.WATCHING
                self.deadline = math.inf
            elif self.state is not State.WARNING:
                self.state, self.deadline = State.WARNING, now + WARNING_SECONDS
        return self.state

    def _has_camera(self, now: float) -> bool:
        return self._camera and now >= self._camera_lent_until

    def _ask(self, now: float, question: State) -> None:
        if self.state in (State.WATCHING, State.WARNING) and now >= self._paused_until:
            self.state = question
            self.deadline = now + (CHALLENGE_SECONDS if question is State.CHALLENGE else PASSWORD_SECONDS)
