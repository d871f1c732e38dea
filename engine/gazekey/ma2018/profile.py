"""What the method learns of one look, and its verdict on a take."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.stimulus import Area
from gazekey.ma2018.classifier import Svm
from gazekey.ma2018.take import Take, balance

# Shares of the area's width.
RADIUS = 0.115  # of the circle around the dot within which the gaze must stay, on average
FORGIVEN_OFFSET = 0.07  # a new seat shifts all of iTracker's answers alike


class Profile(NamedTuple):
    calibration: Array  # 3 x 2, from iTracker's gaze to this user's
    svm: Svm

    def to_arrays(self, networks: str) -> dict[str, Array]:
        """`networks` is the digest of those that it was made with."""
        return {"networks": np.array(networks), "calibration": self.calibration, **self.svm._asdict()}

    @classmethod
    def from_arrays(cls, parts: Mapping[str, Array]) -> "Profile":
        return cls(parts["calibration"], Svm(*(parts[field] for field in Svm._fields)))

    @classmethod
    def fit(cls, own: Sequence[Take], features: Array, is_owner: Array, leeway: float = 0) -> "Profile":
        """`leeway` moves the border toward the others, as a share of the margin."""
        targets = np.reshape([take.target_cm for take in own], (-1, 2))
        calibration = np.linalg.lstsq(np.vstack([_terms(take) for take in own]), targets)[0]
        svm = Svm.fit(features, is_owner, balance(features))
        return cls(calibration, svm._replace(intercept=svm.intercept + leeway))

    def followed(self, take: Take, area: Area) -> bool:
        """The SVM cannot judge this: everybody whom it has seen followed the dot."""
        misses = _terms(take) @ self.calibration - take.target_cm.reshape(-1, 2)
        misses /= area.width_mm / 10
        offset = misses.mean(axis=0)
        misses -= offset * FORGIVEN_OFFSET / max(np.hypot(*offset), FORGIVEN_OFFSET)
        return bool(np.hypot(*misses.T).mean() <= RADIUS)

    def recognises(self, take: Take) -> bool:
        return self.svm.score(take.features) > 0


def _terms(take: Take) -> Array:
    gaze = take.gaze_cm.reshape(-1, 2)
    return np.column_stack([gaze, np.ones(len(gaze))])
