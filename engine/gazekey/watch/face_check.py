"""One short look at the face."""

import statistics
from collections.abc import Sequence

import numpy as np

from gazekey.auth.identity import nearest_face
from gazekey.auth.look import Look
from gazekey.auth.procedure import Event
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need, Sample

MAX_SECONDS = 1.2  # a camera takes a while to find its exposure
FRAMES_IF_UNSURE = 3
# Past these the owner's face is often not recognised, so a mismatch means nothing.
MAX_TURN_DEG, MIN_CONFIDENCE = 22, 16
MIN_BRIGHTNESS = 15


class FaceCheck:
    """Ends at the first face if that is the owner's. `distance` stays None without a usable face."""

    def __init__(self, looks: Sequence[Look]) -> None:
        self.outcome: Outcome | None = None
        self.due = 0.0
        self.brightness: float | None = None
        self._looks = looks
        self._distances: list[float] = []
        self._started = False
        self._faces = 0

    @property
    def distance(self) -> float | None:
        return statistics.median(self._distances) if self._distances else None

    def needs(self, time: float) -> Need:
        return Need.FACE

    def see(self, sample: Sample) -> None:
        if sample.embedding is None or sample.brightness < MIN_BRIGHTNESS:
            return
        self._faces += 1
        self.brightness = sample.brightness
        distance = nearest_face(self._looks, sample.embedding)
        clear_view = np.hypot(*sample.turn) <= MAX_TURN_DEG and sample.confidence >= MIN_CONFIDENCE
        if clear_view or distance <= FACE_LIMITS.standard:
            self._distances.append(distance)

    def advance(self, now: float) -> list[Event]:
        if not self._started:
            self._started, self.due = True, now + MAX_SECONDS
        sure = self.distance is not None and self.distance <= FACE_LIMITS.standard
        if sure or self._faces >= FRAMES_IF_UNSURE or now >= self.due:
            self.outcome = Outcome(Status.OK, "")
        return []
