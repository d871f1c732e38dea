"""The watcher's state machine: from what the sensors saw to a warning, a challenge or a lock."""

import math
from typing import assert_never

from gazekey.auth.policy import Policy
from gazekey.common.face_model import FaceLimits
from gazekey.common.watch_state import State
from gazekey.watch import results
from gazekey.watch.actions import Action, AskForDot, AskForPassword, Lock, RepeatLock
from gazekey.watch.eye_sense import EyeSense
from gazekey.watch.face_sense import FaceSense

# These times are choices, which no study of people backs. docs/results.md has what they cost.
TICK_SECONDS = 0.25  # between a driver's calls of `advance`, each of which takes one frame
UNSEEN_SECONDS = 15.0  # without the owner, before the warning
RETURN_SECONDS = 5.0  # the same after an unlock: time for the camera to start
WARNING_SECONDS = 10.0  # from the warning to the lock
CHALLENGE_SECONDS = 5.0  # to press the key
ATTEMPT_SECONDS = 30.0  # from the key to the verdict: over the longest login
PASSWORD_SECONDS = 20.0  # to type it
CALL_SECONDS = 3600.0  # without the camera, for a password given while another program has it
RELOCK_SECONDS = 15.0  # so a false claim of a lock buys no more than an empty seat does

CALM = (State.WATCHING, State.PAUSED, State.WARNING)
ASKING = (State.CHALLENGE, State.PASSWORD)


class WatchLoop:
    """Report `Sensors`, then call `advance` at each tick, and report what comes of its actions.

    Reports that stop coming end in a lock. Only the dot and the password prove the owner. A lock or an
    unlock never does, since logind lets any of the user's programs claim the one and ask for the other.
    """

    def __init__(self, policy: Policy, limits: FaceLimits) -> None:
        self.state = State.WATCHING
        self.deadline = math.inf  # for the lock
        self._face, self._eyes = FaceSense(policy, limits), EyeSense()
        self._sensors = results.Sensors(camera=False, tracker=False)
        self._paused_until = self._camera_lent_until = self._relock_at = -math.inf
        self._answering = False
        self._actions: list[Action] = []

    def advance(self, now: float) -> list[Action]:
        if self.state is State.NOT_LOCKED:
            self._reopen(now)
        if self.state in CALM + ASKING:
            if now >= self.deadline or not (self._sensors.camera or self._sensors.tracker):
                self._lock()
            elif self.state in CALM:
                self._notice_absence(now)
        actions, self._actions = self._actions, []
        return [
            *actions,
            *self._face.advance(now, wanted=self._uses_camera(now) and self.state in CALM),
            *self._eyes.advance(now, wanted=self._uses_tracker(now) and self.state in CALM + ASKING),
        ]

    def report(self, now: float, result: results.Result) -> None:
        match result:
            case results.Sensors():
                self._excuse_unused(now)
                self._sensors = result
                self._face.forget()
            case results.FaceSeen() | results.LightSeen() | results.NoVeil() | results.CameraBusy():
                self._face.see(now, result)
                if self._face.suspect and self._uses_camera(now):
                    self._ask(now, State.CHALLENGE)
            case results.CameraFailed():
                self._face.fail(now)
                if self._face.has_failed and self._uses_camera(now):
                    self._ask(now, State.PASSWORD)  # no dot can be checked without it
            case results.EyesSeen():
                self._eyes.see(now, result)
                if self._eyes.suspect and self._uses_tracker(now):
                    self._ask(now, State.CHALLENGE if self._uses_camera(now) else State.PASSWORD)
            case results.AttemptBegan(extra_seconds):
                if self.state is State.CHALLENGE and not self._answering and now < self.deadline:
                    self._answering, self.deadline = True, now + ATTEMPT_SECONDS + extra_seconds
            case results.DotPassed():
                self._prove(now, learn=True)
            case results.DotFailed():
                if self.state in ASKING:
                    self._lock()
            case results.PasswordGiven():
                if self._face.has_failed:
                    self._camera_lent_until = now + CALL_SECONDS
                self._prove(now)
            case results.PasswordConfirmed():
                if self.state is State.LOCKED:
                    self._prove(now)
            case results.Paused(seconds, camera_only):
                self._camera_lent_until = now + seconds
                self._paused_until = now if camera_only else now + seconds
                self._prove(now)
            case results.Resumed():
                self._excuse_unused(now)
                self._paused_until = self._camera_lent_until = now
            case results.SessionSeen():
                self._see_session(now, result)
            case results.LockTried(confirmed):
                self.state = State.LOCKED if confirmed else State.NOT_LOCKED
                self._relock_at = now + RELOCK_SECONDS
            case _:
                assert_never(result)

    def _uses_camera(self, now: float) -> bool:
        return self._sensors.camera and now >= self._camera_lent_until

    def _uses_tracker(self, now: float) -> bool:
        return self._sensors.tracker and now >= self._paused_until

    def _excuse_unused(self, now: float) -> None:
        if not self._uses_camera(now):
            self._face.seen_at = now
        if not self._uses_tracker(now):
            self._eyes.seen_at = now

    def _notice_absence(self, now: float) -> None:
        self._excuse_unused(now)
        if now - min(self._face.seen_at, self._eyes.seen_at) < UNSEEN_SECONDS:
            self._calm(now)
        elif self.state is not State.WARNING:
            self.state, self.deadline = State.WARNING, now + WARNING_SECONDS

    def _calm(self, now: float) -> None:
        checks_anything = self._uses_camera(now) or self._uses_tracker(now)
        self.state, self.deadline = State.WATCHING if checks_anything else State.PAUSED, math.inf

    def _ask(self, now: float, question: State) -> None:
        if self.state not in CALM:
            return
        by_dot = question is State.CHALLENGE
        self.state, self._answering = question, False
        self.deadline = now + (CHALLENGE_SECONDS if by_dot else PASSWORD_SECONDS)
        self._actions.append(AskForDot() if by_dot else AskForPassword())

    def _prove(self, now: float, *, learn: bool = False) -> None:
        self._face.clear(now)
        self._eyes.clear(now, learn=learn)
        self._relock_at = now + RELOCK_SECONDS  # the lock screen may be about to open
        if self.state in CALM + ASKING:
            self._calm(now)
            self._actions = []

    def _lock(self) -> None:
        self.state, self.deadline, self._actions = State.LOCK, math.inf, [Lock()]

    def _see_session(self, now: float, session: results.SessionSeen) -> None:
        """A claimed lock is made true, and again while the claim lasts. Only that lets the sensors rest."""
        if self.state is State.LOCK:
            return
        if session.claims_lock:
            if self.state is not State.LOCKED or now >= self._relock_at:
                self.state, self.deadline, self._actions = State.LOCKED, math.inf, [RepeatLock()]
                self._relock_at = now + RELOCK_SECONDS
        elif not session.on_screen:
            self._lock()
        elif self.state is State.LOCKED:
            self._reopen(now)

    def _reopen(self, now: float) -> None:
        """The session is usable again, by anybody. Pauses are over, and all suspicion stands."""
        self._paused_until = self._camera_lent_until = now
        for sense in (self._face, self._eyes):
            sense.seen_at = max(sense.seen_at, now - UNSEEN_SECONDS + RETURN_SECONDS)
        self._face.reopen()
        self._calm(now)
        if self._eyes.suspect and self._uses_tracker(now):
            self._ask(now, State.PASSWORD)  # not the dot again: gaze may be off for this user
