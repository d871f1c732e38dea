"""What is kept of somebody who followed the dot, and the features made of it."""

from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.ma2018.route import ROUND_FRAMES

STATIC_FEATURES = 2 * ROUND_FRAMES
STATIC_WEIGHT = 0.3  # gaze errors tell more of a seat than of a person


def balance(features: Array) -> Array:
    """A factor for each column, the same within a stream: scaling them singly would blow up their noise."""
    static, dynamic = (np.sqrt(part.sum()) for part in np.split(features.var(axis=0), [STATIC_FEATURES]))
    is_static = np.arange(features.shape[1]) < STATIC_FEATURES
    return np.asarray(np.where(is_static, STATIC_WEIGHT / static, 1 / dynamic))


class Take(NamedTuple):
    """Each field has a row for each round. Centimetres count from the camera."""

    gaze_cm: Array  # rounds x frames x 2
    target_cm: Array
    representation: Array  # PredNet's, averaged over the round and of length 1

    @property
    def static(self) -> Array:
        """The gaze's distance from the dot along x and along y, in each frame of a round."""
        return np.asarray(np.abs(self.gaze_cm - self.target_cm).reshape(len(self.gaze_cm), -1))

    @property
    def rounds(self) -> Array:
        """Static, then dynamic features."""
        return np.hstack([self.static, self.representation])

    @property
    def features(self) -> Array:
        """The mean of the rounds, so that takes of any length can be compared."""
        return np.asarray(self.rounds.mean(axis=0))
