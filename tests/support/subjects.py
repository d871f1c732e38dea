"""Drives a whole login, with every check, on made-up samples."""

from dataclasses import dataclass

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.login import Login
from gazekey.auth.policy import STANDARD
from gazekey.common.sample import GAZE_FEATURES, Need, Relief, Sample
from gazekey.common.stimulus import Dot, Guide, Tint
from support.eyes import DISPLAY, DISTANCE, LOOK, face_at, follower

DELAY, DEPTH_MM = LOOK.echo.delay, LOOK.eye_depth_mm


@dataclass(frozen=True)
class Subject:
    delay: float = DELAY
    lit: float = 0.05  # by the screen, as skin is
    veil: float = 0.0  # by the screen, promptly, as glass is
    colourless: bool = False
    turn_deg: float = 14.0
    nose: float = 0.75
    lucky_nose: float = 0.0  # more, in a few frames of each second
    depth_mm: float = DEPTH_MM
    turned_face: float = 0.0  # its distance from the owner's
    smile_mm: float = 12.0
    smiling_face: float = 0.0  # its distance from the owner's
    smiles_after: float = 0.5  # seconds
    turns_after: float = 0.15
    mouth_mm_per_degree: float = 0.0


def log_in(subject, seed=0, *, look=LOOK, fps=30, display=DISPLAY, policy=STANDARD, seen=None, login=None):
    """`seen` stands in for the times of the tints that the subject's colour follows."""
    rng = np.random.default_rng(seed)
    login = login or Login([look], display, policy, choose_with(np.random.default_rng([seed, 1])))
    events, dots, tints, asked, frame = [], [], [], np.inf, 0.0

    def greenness(now, delay):
        return sum(
            (-1) ** (n + 1) * np.clip((now - sent - delay) / 0.02, 0, 1)
            for n, sent in enumerate(seen or tints)
        )

    while login.outcome is None:
        now = min(frame, login.due)
        if now == frame:
            frame, need = frame + 1 / fps, login.needs(now)
            turn = subject.turn_deg * np.sin(
                3 * max(now - asked - look.timing.opens - subject.turns_after, 0)
            )
            colour = subject.lit * greenness(now, subject.delay) + subject.veil * greenness(
                now, DELAY
            ) * np.array([1, 0.2])
            nose = subject.nose + subject.lucky_nose * (now % 1 < 0.15)
            gazing, smiling = Need.GAZE in need, now > subject.smiles_after
            distance = subject.turned_face * (abs(turn) > 1) + subject.smiling_face * smiling
            sample = Sample(
                now,
                1,
                DISTANCE,
                np.array([turn, 0]),
                gaze_features=np.pad(follower(now, dots), (0, GAZE_FEATURES - 2)) if gazing else None,
                embedding=face_at(distance) if Need.FACE in need else None,
                colour=colour + rng.normal(0, 0.002, 2)
                if Need.COLOUR in need and not subject.colourless
                else None,
                iris_mm=subject.depth_mm * np.radians(turn) + rng.normal(0, 0.1) if gazing else None,
                smile_mm=subject.smile_mm * smiling + subject.mouth_mm_per_degree * turn,
                relief=Relief(turn, nose * turn) if gazing and Need.RELIEF in need else None,
            )
            login.see(sample)
        for event in login.advance(now):
            events.append(event)
            dots += [(now, event)] * isinstance(event, Dot)
            tints += [now + rng.uniform(-0.008, 0.008)] * isinstance(event, Tint)
            asked = min(asked, now) if isinstance(event, Guide) else asked
    return login.outcome, events
