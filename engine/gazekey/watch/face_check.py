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
from gazekey.watch.actions import CheckFace
from gazekey.watch.eye_motion import EyeMotion
from gazekey.watch.results import FaceSeen

MAX_SECONDS = 1.2  # chosen so that a camera can find its exposure
FRAMES_IF_UNSURE = 3  # the fewest whose median outvotes one bad frame
# Past these two, a mismatch may be the view's fault, and counts as no face. Both are from real clips.
MAX_TURN_DEG = 30  # the owner lies within 0.80 up to here, and as far as 1.08 beyond
MIN_CONFIDENCE = 12  # log odds; the owner lies as far as 1.31 below it, and 302 of 304 stills reach it
MIN_BRIGHTNESS = 15  # of 255; chosen to skip a camera's first, black frames


class FaceCheck:
    """Carries out `CheckFace`. It ends at the first face if that is the owner's, and nothing is awaited."""

    def __init__(
        self, looks: Sequence[Look], action: CheckFace, checks: Sequence[LivenessCheck] = ()
    ) -> None:
        self.outcome: Outcome | None = None
        self.due = 0.0
        self.brightness: float | None = None
        self._looks, self._action, self._checks = looks, action, checks
        self._motion = EyeMotion(action.earlier_eyes)
        self._distances: list[float] = []
        self._started = False
        self._faces = 0

    @property
    def result(self) -> FaceSeen:
        live = all(check.answer() is Answer.PASSED for check in self._checks)
        return FaceSeen(self._distance, live, self._motion.moved, self._motion.picture)

    def needs(self, time: float) -> Need:
        need = Need.EYE_PICTURE if self._is_judged else Need.EYE_PICTURE | Need.FACE
        for check in self._checks:
            need |= check.needs(time)
        return need

    def see(self, sample: Sample) -> None:
        for check in self._checks:
            check.see(sample)
        if sample.brightness < MIN_BRIGHTNESS:
            return
        self._motion.see(sample)
        if sample.embedding is None:
            return
        self._faces += 1
        self.brightness = sample.brightness
        if not self._looks:
            return
        distance = nearest_face(self._looks, sample.embedding)
        clear_view = np.hypot(*sample.turn) <= MAX_TURN_DEG and sample.confidence >= MIN_CONFIDENCE
        if clear_view or distance <= self._action.threshold:
            self._distances.append(distance)

    def advance(self, now: float) -> list[Event]:
        if not self._started:
            self._started, self.due = True, now + MAX_SECONDS
        answered = all(check.answer() is not None for check in self._checks)
        awaiting = self._action.await_motion and self._distance is not None and not self._motion.moved
        if (self._is_judged and answered and not awaiting) or now >= self.due:
            self.outcome = Outcome(Status.OK, "")
        return []

    @property
    def _distance(self) -> float | None:
        return statistics.median(self._distances) if self._distances else None

    @property
    def _is_judged(self) -> bool:
        is_owner = self._distance is not None and self._distance <= self._action.threshold
        return is_owner or self._faces >= FRAMES_IF_UNSURE
