"""A turn of the head, with the eyes on a still dot, shows how deep things lie."""

import math

import numpy as np

from gazekey.auth.challenge.freshness import Chooser, DrawKind
from gazekey.auth.identity import FaceMatch
from gazekey.auth.procedure import Event
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Dot, Hint

TURN_SECONDS = 3.7  # at most, from when the eyes are on the dot
FACE_WAITS = np.linspace(0.15, 0.6, 16).tolist()  # seconds; secret, so that no single frame can be swapped


class HeadTurn:
    """Keeps the turn's samples for the checks, and goes on comparing the face meanwhile."""

    def __init__(self, face: FaceMatch, choose: Chooser) -> None:
        self.opens = self.closes = self.face_due = math.inf
        self.samples: list[Sample] = []
        self.shows_right_face = False  # the latest sample
        self._face, self._choose = face, choose

    def start(self, opens: float) -> list[Event]:
        self.opens, self.closes = opens, opens + TURN_SECONDS
        return [Dot(0, 0), Hint.SHAKE]

    def needs(self, time: float) -> Need:
        return Need.FACE if time >= self.face_due else Need.TRACK

    def see(self, sample: Sample) -> None:
        if sample.time < self.opens:
            return
        self.samples.append(sample)
        self.shows_right_face = False
        if sample.embedding is not None:
            self.face_due = (
                sample.time + FACE_WAITS[self._choose(np.ones(len(FACE_WAITS)), DrawKind.FACE_WAIT)]
            )
            self.shows_right_face = self._face.matches(sample.embedding, turning=True)
