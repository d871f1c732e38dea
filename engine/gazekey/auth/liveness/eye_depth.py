"""A shake of the head, with the eyes on a still dot, shows how deep things lie.

Paper, flat or bent, has no nose to shift against its cheeks. Eyes behind a mask lie too deep in the face.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gazekey.common.sample import Sample

MIN_TURN_DEG = 6.5
MIN_RELIEF_DEG, MIN_RELIEF_SHARE = 3.5, 0.48  # of the whole turn
MIN_FRAMES = 5
WANDER_MM = 0.05  # of the irises: what averaging over frames does not remove
DEEPEST_MM, SHALLOWEST_MM = 3.0, 4.5  # against the enrolment
SURE_ERRORS = 1.7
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


def shows_relief(sample: Sample) -> bool:
    if sample.relief is None:
        return False
    turned, by_nose = sample.relief
    return by_nose * math.copysign(1, turned) >= max(MIN_RELIEF_DEG, MIN_RELIEF_SHARE * abs(turned))


def eyes_fit(depth: Depth | None, enrolled_mm: float) -> bool | None:
    """None while it is open. A mask makes them deeper; they seem shallower if they leave the dot."""
    if depth is None:
        return None
    beyond = max(depth.mm - enrolled_mm - DEEPEST_MM, enrolled_mm - SHALLOWEST_MM - depth.mm)
    if beyond <= -SURE_ERRORS * depth.error_mm:
        return True
    return False if depth.error_mm < FINAL_ERROR_MM and beyond > 2 * SURE_ERRORS * depth.error_mm else None
