"""A face as 128 numbers that lie close together for one person."""

import numpy as np

from gazekey.arrays import Array, Image
from gazekey.models.networks import Networks
from gazekey.vision.crop import warp
from gazekey.vision.landmarks import INNER_CORNER, LEFT_EYE, OUTER_CORNER, RIGHT_EYE, UNDER_NOSE

# Recorded in each template: embeddings from another model or alignment cannot be compared.
EMBEDDER = "dlib-resnet-v1"

CHIP_PIXELS = 150
KEY_POINTS = [
    *(eye[corner] for eye in (LEFT_EYE, RIGHT_EYE) for corner in (OUTER_CORNER, INNER_CORNER)),
    UNDER_NOSE,
]
# Where dlib's alignment puts them, as x + iy, with its padding of a quarter.
_ALIGNED = np.array([0.860 + 0.213j, 0.646 + 0.229j, 0.121 + 0.214j, 0.334 + 0.229j, 0.490 + 0.628j])
CHIP_POINTS = (_ALIGNED + 0.25 + 0.25j) / 1.5 * CHIP_PIXELS


def embed(networks: Networks, image: Image, mesh: Array) -> Array:
    # A complex line fit is the least-squares similarity transform.
    turn, shift = np.polyfit(CHIP_POINTS, mesh[KEY_POINTS, 0] + 1j * mesh[KEY_POINTS, 1], 1)
    to_frame = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    return networks.embed(warp(image, to_frame, CHIP_PIXELS)[..., ::-1])
