"""The screen mirrored in a lens. A coated lens mirrors one colour, and the eye still shows in the others."""

from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Image
from gazekey.vision.head import Head, sample

# Eye against cheek, the most lit colour less the least. Real eyes reach 0.3; with glare, 0.4 to 1.7.
COLOURED_GLARE = 0.33
SKIN_BGR = np.array([0.62, 0.76, 1.0], np.float32)  # the iris model expects a colour picture

_x, _y = np.meshgrid(np.linspace(-1, 1, 12), np.linspace(-1, 1, 6))
# Millimetres from between the eyes: the right eye and its cheek, then the left.
PATCHES = np.array(
    [
        np.column_stack([side * 32 + half_width * _x.ravel(), down + half_height * _y.ravel()])
        for side in (-1, 1)
        for down, half_width, half_height in ((0, 13, 6), (40, 10, 8))
    ]
)


class Glare(NamedTuple):
    strength: float = 0.0
    clearest_channel: int = 2

    @property
    def hides_eye(self) -> bool:
        return self.strength > COLOURED_GLARE

    def see_through(self, patch: Image) -> Image:
        if not self.hides_eye:
            return patch
        return cv2.convertScaleAbs(patch[..., self.clearest_channel, None] * SKIN_BGR)


def find_glare(image: Image, head: Head) -> tuple[Glare, Glare]:
    """On the right eye, then the left."""
    points = head.lids_centre[:2] + PATCHES @ head.axes[:2, :2] * head.pixels_per_mm
    colours = sample(image, points).mean(axis=1) + 4  # so that noise in a dark channel is no glare
    right, left = (Glare(float(np.ptp(each)), int(each.argmin())) for each in colours[::2] / colours[1::2])
    return right, left
