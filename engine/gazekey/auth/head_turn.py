"""A guided turn of the head, with the eyes on a still dot, shows how deep things lie."""

import math

import numpy as np

from gazekey.auth.challenge.freshness import Chooser, DrawKind
from gazekey.auth.identity import FaceMatch
from gazekey.auth.turn_guide import TurnGuide
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Guide

TURN_SECONDS = 8.0  # at most; somebody who must read the hints needs them
GOAL_DEG = 8.0  # to each side
MOST_SWINGS = 5  # further ones would add no evidence, only chances
HOLD_SECONDS = 0.3  # with a full arrow, before it points the other way
NEW_POSE_DEG, STILL_SECONDS = 0.5, 0.12  # a head that has moved less is measured only this often
FACE_WAITS = np.linspace(0.15, 0.6, 16).tolist()  # seconds; secret, so that no single frame can be swapped


class HeadTurn:
    """Keeps the turn's samples for the checks, and goes on comparing the face meanwhile."""

    def __init__(self, face: FaceMatch, choose: Chooser) -> None:
        self.opens = self.closes = self.face_due = math.inf
        self.samples: list[Sample] = []
        self.shows_right_face = False  # the latest sample
        self._face, self._choose = face, choose
        self._latest = self._rest = np.zeros(2)
        self._measured, self._swings = Sample(-math.inf), 0
        self._point(1)

    def start(self, opens: float) -> None:
        """The first turn is toward the camera, which then keeps both eyes in sight."""
        self.opens, self.closes, self._rest = opens, opens + TURN_SECONDS, self._latest
        self._point(-1 if self._rest[0] > 0 else 1)

    @property
    def arrow(self) -> Guide:
        return self._guide.arrow

    @property
    def has_begun(self) -> bool:
        return self._guide.has_begun

    @property
    def has_swung_enough(self) -> bool:
        return self._swings >= MOST_SWINGS

    def is_worth_measuring(self, time: float) -> bool:
        has_moved = abs(self._latest[0] - self._measured.turn[0]) >= NEW_POSE_DEG
        return time >= self.opens and (has_moved or time >= self._measured.time + STILL_SECONDS)

    def needs(self, time: float) -> Need:
        return Need.FACE if time >= self.face_due else Need.TRACK

    def see(self, sample: Sample) -> None:
        self._latest = sample.turn
        if sample.time < self.opens:
            return
        self.samples.append(sample)
        self._lead(sample)
        if sample.gaze_features is not None:
            self._measured = sample
        self.shows_right_face = False
        if sample.embedding is not None:
            self.face_due = (
                sample.time + FACE_WAITS[self._choose(np.ones(len(FACE_WAITS)), DrawKind.FACE_WAIT)]
            )
            self.shows_right_face = self._face.matches(sample.embedding, turning=True)

    def _lead(self, sample: Sample) -> None:
        self._guide.see(sample.turn)
        if not self._guide.is_done:
            self._flips_at = sample.time + HOLD_SECONDS
        elif sample.time >= self._flips_at:
            self._swings += 1
            self._point(-self._guide.direction[0])

    def _point(self, side: int) -> None:
        self._guide, self._flips_at = TurnGuide((side, 0), self._rest, self._latest, GOAL_DEG), -math.inf
