"""Drives a watch loop with scripted sensors."""

from dataclasses import replace

from gazekey.auth.policy import LEVELS
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.watch_state import State
from gazekey.watch.actions import (
    CheckFace,
    CheckLight,
    ReadEyes,
)
from gazekey.watch.loop import WatchLoop
from gazekey.watch.results import (
    EyesSeen,
    FaceSeen,
    LightSeen,
    LockTried,
    Sensors,
    SessionSeen,
)

PHOTO, NOBODY = FaceSeen(present=True, track=1, distance=0.6), FaceSeen(broke=True)
OWNER = replace(PHOTO, eyes_moved=True, has_relief=True)
STRANGER = replace(OWNER, track=2, distance=1.3)
TURNED_AWAY = FaceSeen(present=True)
LIT, UNLIT = LightSeen(200.0), LightSeen(0.5)
OWN_EYES, OTHER_EYES = EyesSeen(present=True), EyesSeen(present=True, suspect=True)


def as_asked(seen, action):
    if not isinstance(seen, FaceSeen):
        return seen
    return replace(
        seen,
        distance=seen.distance if action.identify else None,
        eyes_moved=seen.eyes_moved and action.eyes,
        has_relief=seen.has_relief and action.relief,
    )


def after_a_break(face):
    return lambda now: replace(face, broke=now == 0)


class Watch:
    """Drives a loop, ten ticks a second. The sensors answer at once."""

    def __init__(self, security="standard", *, camera=True, tracker=False):
        self.loop, self.ticks, self.actions = WatchLoop(LEVELS[security], FACE_LIMITS), 0, []
        self.report(Sensors(camera, tracker))

    @property
    def now(self):
        return self.ticks / 10

    def report(self, *results):
        for result in results:
            self.loop.report(self.now, result)

    def run(self, seconds, face=OWNER, eyes=OWN_EYES, session=None, light=LIT):
        """Returns how long each state took to come. `face` may be a function of that time."""
        first = {}
        for tick in range(round(seconds * 10)):
            if session:
                self.report(session)
            for action in self.loop.advance(self.now):
                self.actions.append((self.now, action))
                if isinstance(action, CheckFace):
                    self.report(as_asked(face(tick / 10) if callable(face) else face, action))
                if isinstance(action, CheckLight):
                    self.report(light)
                if isinstance(action, ReadEyes):
                    self.report(eyes)
            first.setdefault(self.loop.state, tick / 10)
            self.ticks += 1
        return first

    def times(self, kind):
        return [time for time, action in self.actions if isinstance(action, kind)]

    def lock_and_unlock(self):
        self.report(LockTried(True) if self.loop.state is State.LOCK else SessionSeen(claims_lock=True))
        self.run(1)
        self.report(SessionSeen())
