"""How eyes that follow the dot are expected to land: the f of the replay bound.

On each axis the measured gaze is linear in the target and the jump, with unknown offset, gains and
undershoot that a Kalman filter learns during the attempt. Several such filters compete. They
differ in noise, in how far off the offset may be, and in which earlier steps they take for lapses.
A poor model costs the real user time; it cannot help an attacker.
"""

import itertools
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array

# These were set on BioEye's dot task at a tracker, and on real webcam stills.
HYPOTHESES = 12
NOISE_SCALES = {0.6: 0.3, 1.0: 0.4, 1.6: 0.2, 2.6: 0.1}  # each with its prior weight
# The spread of the offset in degrees and of the gain. The wide one is a display of unknown place and size.
PLACEMENTS = {(3.0, 0.2): 0.7, (12.0, 0.4): 0.3}
SKEW_SPREAD = 0.08  # a tilted head mixes the axes
UNDERSHOOT = 0.02  # of a jump
UNDERSHOOT_SPREAD = 0.025  # between people
SCATTER_PER_DEGREE = 0.025  # of a jump, between landings
DRIFT_DEG = 0.15  # a step
LAPSE_CHANCE = 0.03
DEGREES_OF_FREEDOM = 6


class Comparison(NamedTuple):
    """The last axis of each runs over the targets."""

    densities: Array  # f(gaze | target)
    fits: Array  # the same under each hypothesis
    error: Array
    variance: Array
    leverage: Array


class ResponseModel:
    def __init__(self, targets: Array, noise_deg: Array) -> None:
        self._middle = targets.mean(axis=0)
        self._terms = np.ones((2, 4, len(targets)))
        self._terms[:, 1], self._terms[:, 2] = (targets - self._middle).T, (targets - self._middle).T[::-1]
        # A lapse could put the gaze anywhere near the targets.
        self._lapse_density = LAPSE_CHANCE / np.prod(np.ptp(targets, axis=0) + 8)
        kinds = list(itertools.product(NOISE_SCALES, PLACEMENTS))
        self._weights = np.array([NOISE_SCALES[scale] * PLACEMENTS[placement] for scale, placement in kinds])
        self._noise = np.array([(scale * noise_deg) ** 2 for scale, _ in kinds])
        # Hypotheses x axes x terms. The terms are 1, this axis, the other axis and the jump.
        self._mean = np.tile([0, 1, 0, -UNDERSHOOT], (len(kinds), 2, 1))
        spreads = np.array([[*placement, SKEW_SPREAD, UNDERSHOOT_SPREAD] for _, placement in kinds])
        self._covariance = np.repeat((spreads[:, :, None] ** 2 * np.eye(4))[:, None], 2, axis=1)

    def compare(self, gaze: Array, jumps: Array) -> Comparison:
        """With every target, given the jump that leads to each."""
        terms = self._terms.copy()
        terms[:, 3] = jumps.T
        error = (gaze - self._middle)[:, None, None] - self._mean[:, :, None] @ terms
        leverage = self._covariance @ terms
        scatter = SCATTER_PER_DEGREE**2 * (jumps[:, 0] ** 2 + jumps[:, 1] ** 2)
        variance = (np.einsum("hatn,atn->han", leverage, terms) + self._noise[..., None] + scatter)[
            :, :, None
        ]
        fits = _student(error, variance)
        return Comparison(self._weights @ fits + self._lapse_density, fits, error, variance, leverage)

    def learn(self, comparison: Comparison, target: int) -> None:
        fits, error, variance, leverage = (part[..., target : target + 1] for part in comparison[1:])
        gain = leverage / variance
        followed_mean = self._mean + (gain * error)[..., 0]
        followed_covariance = self._covariance - gain @ leverage.swapaxes(-1, -2)
        # Each hypothesis splits in two, followed or lapsed, and the likeliest live on.
        followed = self._weights * fits[:, 0]
        weights = np.concatenate([followed, self._weights * self._lapse_density])
        kept = np.argsort(-weights)[:HYPOTHESES]
        self._weights = weights[kept] / weights[kept].sum()
        self._noise = self._noise[kept % len(followed)]
        self._mean = np.concatenate([followed_mean, self._mean])[kept]
        self._covariance = np.concatenate([followed_covariance, self._covariance])[kept]
        self._covariance[..., 0, 0] += DRIFT_DEG**2


def _student(error: Array, variance: Array) -> Array:
    """The bivariate Student density, hypotheses x targets."""
    ratio = (error * error / variance)[:, :, 0]
    base = 1 / (1 + (ratio[:, 0] + ratio[:, 1]) / DEGREES_OF_FREEDOM)
    spread = np.sqrt(variance[:, 0, 0] * variance[:, 1, 0])
    return np.asarray(base ** (DEGREES_OF_FREEDOM / 2 + 1) / (2 * np.pi * spread))
