"""A small picture round the eyes, and how much the eyes differ between two. No movement of a photo counts."""

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.vision.crop import warp
from gazekey.vision.landmarks import EYES, INNER_CORNER, OUTER_CORNER

# In the picture's pixels, which are about a millimetre each.
WIDTH, HEIGHT = 128, 64
BETWEEN_EYES = 60
MARGIN = 8  # left for the alignment
EYE_WINDOWS = (np.s_[16:32, 11:41], np.s_[16:32, 71:101])  # inside that margin
FINEST = 1.2  # finer detail is mostly the sensor's noise
COARSEST = 5.0  # coarser detail is mostly the light

MEAN_OVER_MEDIAN = 2.2  # of the squares of Gaussian noise
NOISE_ALLOWANCE = 2.0  # times the noise; chosen on photos made of 13 real stills, which then stay under 0.003
ALIGNMENT_STOPS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)  # steps; gain in correlation


def eye_picture(image: Image, mesh: Array) -> Array:
    right, left = (mesh[[eye[OUTER_CORNER], eye[INNER_CORNER]], :2].mean(axis=0) @ (1, 1j) for eye in EYES)
    turn = (left - right) / BETWEEN_EYES
    shift = (left + right) / 2 - turn * complex(WIDTH, HEIGHT) / 2
    to_frame = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    grey = cv2.cvtColor(warp(image, to_frame, WIDTH)[:HEIGHT], cv2.COLOR_BGR2GRAY).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), FINEST) - cv2.GaussianBlur(grey, (0, 0), COARSEST))


def eye_change(before: Array, after: Array) -> float:
    """The correlation lost in the eye that changed less, beyond the noise. Zero if they cannot be aligned."""
    if (aligned := _aligned(after, onto=(inner := _inner(before)))) is None:
        return 0.0
    first, second = _equally_sharp(inner / inner.std(), aligned / aligned.std())
    noise = MEAN_OVER_MEDIAN * np.median((first - second) ** 2)

    def change(one: Array, other: Array) -> float:
        if not (one.std() and other.std()):
            return 0.0
        lost = 1 - np.corrcoef(one.ravel(), other.ravel())[0, 1]
        return float(lost - NOISE_ALLOWANCE * noise / (2 * one.std() * other.std()))

    return min(change(first[window], second[window]) for window in EYE_WINDOWS)


def _inner(picture: Array) -> Array:
    return picture[MARGIN:-MARGIN, MARGIN:-MARGIN].copy()


def _aligned(picture: Array, onto: Array) -> Array | None:
    """By a homography, which is all that moving a flat picture can do."""
    start = np.array([[1, 0, MARGIN], [0, 1, MARGIN], [0, 0, 1]], np.float32)
    whole = np.ones(picture.shape, np.uint8)
    try:
        _, move = cv2.findTransformECC(onto, picture, start, cv2.MOTION_HOMOGRAPHY, ALIGNMENT_STOPS, whole, 1)
    except cv2.error:  # its way of saying that it did not converge
        return None
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpPerspective(picture, move, onto.shape[::-1], flags=flags))


def _equally_sharp(first: Array, second: Array) -> tuple[Array, Array]:
    """Shake and focus blur a whole picture alike, which to first order adds its second derivatives."""
    down, across = np.gradient((first + second) / 2)
    terms = np.stack([*np.gradient(down), np.gradient(across, axis=1), first + second], axis=-1)
    weights = np.linalg.lstsq(terms.reshape(first.size, -1), (first - second).ravel())[0]
    blur = terms @ weights
    return first - blur / 2, second + blur / 2
