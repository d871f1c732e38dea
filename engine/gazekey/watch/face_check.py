"""One short check of the face."""

import statistics
from collections.abc import Sequence

import numpy as np

from gazekey.auth.evidence import Answer
from gazekey.auth.identity import nearest_face
from gazekey.auth.liveness.check import LivenessCheck
from gazekey.auth.look import Look
from gazekey.auth.procedure import Event
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need, Sample
from gazekey.watch.results import FaceSeen

MAX_SECONDS = 1.2  # chosen so that a camera can find its exposure
FRAMES_IF_UNSURE = 3  # the fewest whose median outvotes one bad frame
# Past these two, a mismatch may be the view's fault, and counts as no face. Both are from real clips.
MAX_TURN_DEG = 30  # the owner lies within 0.81 up to here, and as far as 1.09 beyond
MIN_CONFIDENCE = 12  # log odds; the owner lies as far as 1.31 below it, and 302 of 304 stills reach it
MIN_BRIGHTNESS = 15  # of 255; chosen to skip a camera's first, black frames


class FaceCheck:
    """Ends at the first face if that is the owner's, once every liveness check has answered."""

    def __init__(self, looks: Sequence[Look], threshold: float, checks: Sequence[LivenessCheck] = ()) -> None:
        self.outcome: Outcome | None = None
        self.due = 0.0
        self.brightness: float | None = None
        self._looks, self._threshold, self._checks = looks, threshold, checks
        self._distances: list[float] = []
        self._started = False
        self._faces = 0

    @property
    def result(self) -> FaceSeen:
        distance = statistics.median(self._distances) if self._distances else None
        return FaceSeen(distance, live=all(check.answer() is Answer.PASSED for check in self._checks))

    def needs(self, time: float) -> Need:
        need = Need.FACE
        for check in self._checks:
            need |= check.needs(time)
        return need

    def see(self, sample: Sample) -> None:
        for check in self._checks:
            check.see(sample)
        if sample.embedding is None or sample.brightness < MIN_BRIGHTNESS:
            return
        self._faces += 1
        self.brightness = sample.brightness
        if not self._looks:
            return
        distance = nearest_face(self._looks, sample.embedding)
        clear_view = np.hypot(*sample.turn) <= MAX_TURN_DEG and sample.confidence >= MIN_CONFIDENCE
        if clear_view or distance <= self._threshold:
            self._distances.append(distance)

    def advance(self, now: float) -> list[Event]:
        if not self._started:
            self._started, self.due = True, now + MAX_SECONDS
        distance = self.result.distance
        judged = (distance is not None and distance <= self._threshold) or self._faces >= FRAMES_IF_UNSURE
        answered = all(check.answer() is not None for check in self._checks)
        if (judged and answered) or now >= self.due:
            self.outcome = Outcome(Status.OK, "")
        return []
