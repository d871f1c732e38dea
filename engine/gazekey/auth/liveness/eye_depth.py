"""The eyeballs must lie as deep in the face as at enrolment. Behind a mask they lie deeper."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.check import Sources
from gazekey.common.sample import Need, Sample

# All of these come from simulated faces and masks.
MIN_TURN_DEG = 6.5
MIN_FRAMES = 5
WANDER_MM = 0.05  # of the irises: what averaging over frames does not remove
DEEPEST_MM = 3.0  # beyond the enrolled depth
SHALLOWEST_MM = 4.5  # short of it: so they seem if they leave the dot, or are painted
SURE_ERRORS = 1.7  # standard errors inside the limits that pass
FINAL_ERROR_MM = 0.45  # takes a turn to each side


class Depth(NamedTuple):
    """Of the eyeballs' centres, behind the face around them. The zero is arbitrary."""

    mm: float
    error_mm: float


def eye_depth(samples: Sequence[Sample]) -> Depth | None:
    """From how far the irises stay behind as the face turns. None until it has turned enough."""
    seen = [(sample.turn[0], sample.iris_mm) for sample in samples if sample.iris_mm is not None]
    if len(seen) < MIN_FRAMES:
        return None
    turn, iris = np.transpose(seen)
    if np.ptp(turn) < MIN_TURN_DEG:
        return None
    turn, trust = np.radians(turn), np.ones(len(turn))
    for _ in range(4):  # a glance at the hint must not count
        slope, offset = np.polyfit(turn, iris, 1, w=np.sqrt(trust))
        errors = iris - slope * turn - offset
        scatter = 1.5 * np.median(abs(errors)) + 0.02
        trust = 1 / (1 + (errors / (3 * scatter)) ** 4)
    spread = np.sqrt(np.cov(turn, aweights=trust, ddof=0))
    return Depth(float(slope), float(np.hypot(scatter / np.sqrt(trust.sum()), WANDER_MM) / spread))


class EyeDepthCheck:
    name = "eyes"
    advice = "The eyes did not stay on the dot while the head turned."

    def __init__(self, sources: Sources) -> None:
        assert sources.look.eye_depth_mm is not None
        self._turn, self._enrolled_mm = sources.turn, sources.look.eye_depth_mm
        self._depth: Depth | None = None

    def needs(self, time: float) -> Need:
        return Need.GAZE if self._turn.is_worth_measuring(time) and self.answer() is None else Need.TRACK

    def see(self, sample: Sample) -> None:
        if sample.gaze_features is not None and self.answer() is None:
            self._depth = eye_depth(self._turn.samples)

    def answer(self) -> Answer | None:
        if (depth := self._depth) is None:
            return None
        if self._beyond(depth) <= -SURE_ERRORS * depth.error_mm:
            return Answer.PASSED
        is_final = depth.error_mm < FINAL_ERROR_MM
        return Answer.FAILED if is_final and self._beyond(depth) > 2 * SURE_ERRORS * depth.error_mm else None

    def margin(self) -> float | None:
        """Millimetres."""
        return -self._beyond(self._depth) - SURE_ERRORS * self._depth.error_mm if self._depth else None

    def _beyond(self, depth: Depth) -> float:
        deeper = depth.mm - self._enrolled_mm
        return max(deeper - DEEPEST_MM, -deeper - SHALLOWEST_MM)
