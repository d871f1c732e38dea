"""The colours of the tints."""

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.stimulus import Tint

GAMMA = 2.2
# About as bright as each other, and neither is a saturated red.
VIOLET, GREEN = Tint(235, 120, 255), Tint(60, 215, 60)
GREEN_AGAINST_VIOLET = np.array([-0.5, 1, -0.5])


def paler(tint: Tint, strength: float) -> Tint:
    """Nearer to the colour halfway between the two, which is almost a grey. At strength 1 it is unchanged."""
    middle = (_linear(VIOLET) + _linear(GREEN)) / 2
    mixed = middle + strength * (_linear(tint) - middle)
    return Tint(*(round(255 * share ** (1 / GAMMA)) for share in mixed.tolist()))


def greenness(tint: Tint) -> float:
    """Of its light. Every grey has 0, and `GREEN` has 1 more than `VIOLET`."""
    whole = (_linear(GREEN) - _linear(VIOLET)) @ GREEN_AGAINST_VIOLET
    return float(_linear(tint) @ GREEN_AGAINST_VIOLET / whole)


def _linear(tint: Tint) -> Array:
    return np.asarray((np.array(tint) / 255) ** GAMMA)
