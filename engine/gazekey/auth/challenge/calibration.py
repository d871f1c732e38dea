"""From a frame's features to gaze, for one person at one camera."""

from dataclasses import dataclass

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.sample import GAZE_FEATURES

# Before any data: mostly the iris's edge, and some of the landmark model. Rows follow `Sample.gaze_features`.
PRIOR = np.zeros((GAZE_FEATURES, 2))
PRIOR[[0, 2], 0] = 0.85, 0.2
PRIOR[[1, 3, 6], 1] = 0.7, 0.3, 0.15
# How hard each weight is held there. The head's lever varies between people, and a cue
# rarely bears on the other axis.
_OWN_AXIS = np.array([[1, 0], [0, 1]] * 3 + [[0, 1], [1, 0], [0, 1]], bool)
STIFFNESS = np.where(_OWN_AXIS, 6.0, 60.0)


@dataclass(frozen=True)
class Calibration:
    weights: Array  # features x 2
    offset: Array
    noise_deg: Array  # on each axis, for a reading that was left out of the fit

    def gaze(self, features: Array) -> Array:
        return np.asarray(features @ self.weights + self.offset)

    @classmethod
    def fit(cls, features: Array, targets: Array, tracks: Array) -> "Calibration":
        """Ridge regression that discounts lapses. Each face track has its own key frame and offset."""
        groups = (tracks[:, None] == np.unique(tracks)).astype(float)
        terms = np.column_stack([features, groups])
        missed = targets - features @ PRIOR
        errors = missed - np.median(missed, axis=0)
        fitted = np.zeros((terms.shape[1], 2))
        for _ in range(4):
            lengths = np.hypot(*errors.T)
            trust = 1 / (1 + (lengths / (3 * np.median(lengths) + 1e-6)) ** 4)
            for axis in (0, 1):
                held = np.diag(np.append(STIFFNESS[:, axis], np.full(groups.shape[1], 1e-6)))
                solver = np.linalg.solve(terms.T * trust @ terms + held, terms.T * trust)
                fitted[:, axis] = solver @ missed[:, axis]
                own_share = np.einsum("ij,ji->i", terms, solver).clip(max=0.9)
                errors[:, axis] = (missed[:, axis] - terms @ fitted[:, axis]) / (1 - own_share)
        noise = np.sqrt(np.average(errors**2, axis=0, weights=trust))
        return cls(PRIOR + fitted[:GAZE_FEATURES], groups.mean(axis=0) @ fitted[GAZE_FEATURES:], noise)
