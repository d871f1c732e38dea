"""A face as 128 numbers that lie close together for one person."""

from typing import Protocol

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.common.face_model import FACE_LIMITS, FACE_MODEL, FaceLimits
from gazekey.models.networks import Networks
from gazekey.vision.crop import warp
from gazekey.vision.landmarks import EYES, INNER_CORNER, MOUTH_CORNERS, NOSE_TIP, OUTER_CORNER

CHIP_PIXELS = 112
# The mesh's points whose means are the eyes, the nose and the mouth's corners.
KEY_POINTS = np.array(
    [
        *((eye[OUTER_CORNER], eye[INNER_CORNER]) for eye in EYES),
        *((point, point) for point in (NOSE_TIP, *MOUTH_CORNERS)),
    ]
)
# Where SFace's maker puts them, as x + iy, moved to pixel centres at half-integers.
CHIP_POINTS = (0.5 + 0.5j) + np.array(
    [38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j, 41.5493 + 92.3655j, 70.7299 + 92.2041j]
)
MAX_ROLL_DEG = 50  # in the picture as `View` turns it
# Faces without detail look alike: LFW's strangers match at a zoom of 0.25, or a sharpness of 0.22.
MIN_ZOOM = 0.5  # the picture's pixels for one of the chip's, so 18 between the eyes
MIN_SHARPNESS = 0.27  # as `sharpness` gives it; LFW's photos have 0.28 or more


class FaceEmbedder(Protocol):
    name: str
    limits: FaceLimits

    def embed(self, image: Image, mesh: Array) -> Array | None:
        """None for a face that is too askew, small or blurred to be told from others."""


class SFace:
    name = FACE_MODEL
    limits = FACE_LIMITS

    def __init__(self, networks: Networks) -> None:
        self._networks = networks

    def embed(self, image: Image, mesh: Array) -> Array | None:
        # A complex line fit is the least-squares similarity transform.
        turn, shift = np.polyfit(CHIP_POINTS, mesh[KEY_POINTS, :2].mean(axis=1) @ (1, 1j), 1)
        if abs(np.angle(turn, deg=True)) > MAX_ROLL_DEG or abs(turn) < MIN_ZOOM:
            return None
        to_frame = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        chip = warp(image, to_frame, CHIP_PIXELS)
        if sharpness(chip) < MIN_SHARPNESS:
            return None
        embedding = self._networks.embed(chip[..., ::-1])
        return np.asarray(embedding / np.linalg.norm(embedding))


def sharpness(chip: Image) -> float:
    """Detail of about 3 mm against that of about 15 mm, so neither exposure nor sensor noise counts."""
    grey = cv2.cvtColor(chip, cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, middle, coarse, widest = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (1, 2, 4, 8))
    inner = np.s_[36:102, 28:84]
    return float((fine - middle)[inner].std() / ((coarse - widest)[inner].std() + 1e-3))
