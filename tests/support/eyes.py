"""Drives a login with made-up samples, in virtual time."""

import numpy as np

from gazekey.auth.challenge.calibration import Calibration
from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.challenge.targets import to_degrees
from gazekey.auth.challenge.timing import Timing
from gazekey.auth.echo import Echo
from gazekey.auth.login import Login
from gazekey.auth.look import Look
from gazekey.auth.palette import greenness
from gazekey.auth.policy import Display, Policy
from gazekey.common.sample import GAZE_FEATURES, Need, Sample
from gazekey.common.stimulus import Area, Dot, Tint

AREA = Area(310, 174)
DISPLAY = Display(AREA)
DISTANCE = 550
NO_CHECKS = Policy(checks=())
OWNER = np.eye(128)[1]
LOOK = Look(
    OWNER[None],
    Calibration(np.eye(GAZE_FEATURES, 2), np.zeros(2), np.array([0.7, 0.7])),
    Timing(),
    Echo(0.08, 0.95),
    3.0,
)


def face_at(distance):
    return OWNER + np.eye(128)[0] * distance


def degrees(dot):
    return to_degrees(np.array(dot), AREA, DISTANCE)


def follower(now, shown):
    """Perfect eyes that arrive 230 ms after each jump."""
    seen = [dot for time, dot in shown if time <= now - 0.23]
    return degrees(seen[-1] if seen else (0, 0))


def attempt(eyes, rng, *, face=lambda now: OWNER, track=lambda now: 1, policy=NO_CHECKS, login=None, fps=30):
    """`eyes(now, shown)` gives the gaze, or None in a blink. Returns the outcome and the timed events."""
    login = login or Login([LOOK], DISPLAY, policy, choose_with(rng))
    events, shown, frame_at, features = [], [], 0.0, np.zeros(GAZE_FEATURES)
    tint = Tint(0, 0, 0)
    while login.outcome is None:
        now = min(frame_at, login.due)
        if now == frame_at:
            frame_at += 1 / fps
            need = login.needs(now)
            gaze = eyes(now, shown) if Need.GAZE in need else None
            if gaze is not None:
                features[:2] = gaze
            embedding = face(now) if gaze is not None and Need.FACE in need else None
            login.see(
                Sample(
                    now,
                    track(now),
                    DISTANCE,
                    gaze_features=None if gaze is None else features.copy(),
                    embedding=embedding,
                    colour=np.full(2, 0.05 * greenness(tint)),
                )
            )
        for event in login.advance(now):
            events.append((now, event))
            tint = event if isinstance(event, Tint) else tint
            if isinstance(event, Dot):
                shown.append((now, event))
    return login.outcome, events
