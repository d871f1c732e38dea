"""From a frame's features to gaze, for one person at one camera."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.sample import GAZE_FEATURES


class Prior(NamedTuple):
    """The weights before any data, and how hard a fit holds them there."""

    weights: Array  # rows follow `Sample.gaze_features`
    stiffness: float

    @classmethod
    def of(cls, across: dict[int, float], up: dict[int, float], stiffness: float) -> "Prior":
        weights = np.zeros((GAZE_FEATURES, 2))
        weights[list(across), 0], weights[list(up), 1] = list(across.values()), list(up.values())
        return cls(weights, stiffness)


# The weights are rounded from regressions on three real people's stills.
# The iris against the skin around it: the finest reading while the head is still.
AGAINST_SKIN = Prior.of({0: 0.85, 2: 0.2}, {1: 0.7, 3: 0.3, 6: 0.15}, stiffness=200)
# The iris in its eye, plus the head's turn: a lens shifts iris and corners alike, and a smile neither.
AGAINST_CORNERS = Prior.of({0: 0.7, 2: -0.7, 4: 1.7, 7: 1.0}, {5: 1.8, 8: 1.2}, stiffness=200)
# Between the two, and free to become what suits this person.
PERSONAL = Prior((AGAINST_SKIN.weights + AGAINST_CORNERS.weights) / 2, stiffness=10)

_OWN_AXIS = np.array([[1, 0], [0, 1]] * 3 + [[0, 1], [1, 0], [0, 1]], bool)
STIFFENING = np.where(_OWN_AXIS, 1.0, 10.0)  # a feature rarely bears on the other axis


@dataclass(frozen=True)
class Calibration:
    weights: Array  # features x 2
    offset: Array
    noise_deg: Array  # on each axis, for a reading that was left out of the fit

    def gaze(self, features: Array) -> Array:
        return np.asarray(features @ self.weights + self.offset)


class Fitted(NamedTuple):
    calibration: Calibration
    information: float  # nats that one reading tells of its target, if it was left out of the fit


def calibrate(features: Array, targets: Array, tracks: Array, prior: Prior = PERSONAL) -> Fitted:
    """Ridge regression that discounts lapses. Each face track has its own key frame and offset."""
    groups = (tracks[:, None] == np.unique(tracks)).astype(float)
    terms = np.column_stack([features, groups])
    missed = targets - features @ prior.weights
    errors = missed - np.median(missed, axis=0)
    fitted = np.zeros((terms.shape[1], 2))
    for _ in range(4):
        lengths = np.hypot(*errors.T)
        trust = 1 / (1 + (lengths / (3 * np.median(lengths) + 1e-6)) ** 4)
        for axis in (0, 1):
            held = np.diag(np.append(prior.stiffness * STIFFENING[:, axis], np.full(groups.shape[1], 1e-6)))
            solver = np.linalg.solve(terms.T * trust @ terms + held, terms.T * trust)
            fitted[:, axis] = solver @ missed[:, axis]
            own_share = np.einsum("ij,ji->i", terms, solver).clip(max=0.9)
            errors[:, axis] = (missed[:, axis] - terms @ fitted[:, axis]) / (1 - own_share)
    noise = np.sqrt(np.average(errors**2, axis=0, weights=trust))
    weights, offset = prior.weights + fitted[:GAZE_FEATURES], groups.mean(axis=0) @ fitted[GAZE_FEATURES:]
    return Fitted(Calibration(weights, offset, noise), _information(targets, targets - errors, trust))


def _information(targets: Array, gaze: Array, trust: Array) -> float:
    """By the correlation on each axis, since a login learns the gain anew."""
    covariance = np.cov(np.hstack([targets, gaze]).T, aweights=trust)
    variances = covariance.diagonal() + 1e-9
    correlations = (covariance.diagonal(2) / np.sqrt(variances[:2] * variances[2:])).clip(0, 0.999)
    return float(-0.5 * np.log(1 - correlations**2).sum())
