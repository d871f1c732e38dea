"""How far the mouth is drawn into a smile."""

import numpy as np

from gazekey.common.arrays import Array
from gazekey.vision.head import Head
from gazekey.vision.landmarks import INNER_LIPS, MOUTH_CORNERS, NOSE_BASE, OUTER_LIPS

_POINTS = np.array([*MOUTH_CORNERS, *INNER_LIPS, *OUTER_LIPS, *NOSE_BASE])


def smile_mm(mesh: Array, head: Head) -> float:
    """Each way of smiling adds to it. The zero is arbitrary."""
    across, down = (head.axes[:2] @ mesh[_POINTS].T / head.pixels_per_mm).tolist()
    corners, lips, nose = (down[0] + down[1]) / 2, sum(down[2:6]) / 4, sum(down[6:]) / len(NOSE_BASE)
    width, gap = across[1] - across[0], down[3] - down[2]
    return float(width + gap + (lips - corners) + (nose - corners))
