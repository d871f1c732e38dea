"""How far the nose moves against the rest of the face between two pictures. On a print it does not."""

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.vision.crop import warp
from gazekey.vision.landmarks import EYES, INNER_CORNER, OUTER_CORNER

PIXELS = 80
MM_PER_PIXEL = 1.6
EYES_APART_MM = 63
EYES_AT = complex(PIXELS / 2, 26)
FINEST = 0.9  # pixels; finer detail is mostly the sensor's noise
COARSEST = 4.0  # coarser detail is mostly the light
STEPS = 6
MOST_MISFIT = 0.25  # of the detail's variance; beyond it, the two pictures are not aligned
STANDARD_ERRORS = 7.0  # taken off the shift. Neighbouring pixels share their noise, so it takes many.

_rows, _columns = np.mgrid[:PIXELS, :PIXELS].astype(np.float32)
_x, _y = (_columns + 0.5 - EYES_AT.real) * MM_PER_PIXEL, (_rows + 0.5 - EYES_AT.imag) * MM_PER_PIXEL
_EYE_HOLES = ((abs(_x) - 32) / 24) ** 2 + (_y / 14) ** 2 < 1  # what moves in them may not be the print's
_SKIN = ((_x / 52) ** 2 + ((_y - 22) / 56) ** 2 < 1) & ~_EYE_HOLES
_across, _down = _x[_SKIN], _y[_SKIN]
_SHEET = np.column_stack([(_across / 50) ** a * (_down / 50) ** b for a in range(3) for b in range(3 - a)])
_NOSE = np.exp(-((_across / 15) ** 2 + ((_down - 36) / 17) ** 2) / 2)
# The ways in which the picture may move: as a sheet that tilts and bends, and last the nose alone.
_MOVES = np.column_stack([_SHEET, _NOSE]).astype(np.float32)
_PLACES = np.column_stack([_columns[_SKIN], _rows[_SKIN]])


def face_picture(image: Image, mesh: Array) -> Array:
    right, left = (mesh[[eye[OUTER_CORNER], eye[INNER_CORNER]], :2].mean(axis=0) @ (1, 1j) for eye in EYES)
    turn = (left - right) * MM_PER_PIXEL / EYES_APART_MM / 2
    shift = (left + right) / 2 - turn * 2 * EYES_AT
    to_frame = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    large = cv2.cvtColor(warp(image, to_frame, 2 * PIXELS), cv2.COLOR_BGR2GRAY).astype(np.float32)
    grey = cv2.resize(large, (PIXELS, PIXELS), interpolation=cv2.INTER_AREA)
    detail = cv2.GaussianBlur(grey, (0, 0), FINEST) - cv2.GaussianBlur(grey, (0, 0), COARSEST)
    return np.asarray(detail / (detail[_SKIN].std() + np.float32(1e-6)))


def nose_shift(before: Array, after: Array) -> float:
    """Millimetres beyond the noise. Zero if the pictures cannot be aligned."""
    down, across = np.gradient(before)
    # Shake, focus and light change a whole picture alike: they add its second derivatives, and scale it.
    bends = (*np.gradient(down), np.gradient(across, axis=1))
    terms = np.column_stack(
        [
            *(slope[_SKIN][:, None] * _MOVES for slope in (across, down)),
            *(each[_SKIN] for each in bends),
            before[_SKIN][:, None] * _MOVES[:, [0, 1, 3]],
        ]
    )
    inverse = np.linalg.pinv((terms.T @ terms).astype(float))
    count = _MOVES.shape[1]
    moves = np.zeros((2, count), np.float32)
    for _ in range(STEPS):
        places = (_PLACES + _MOVES @ moves.T)[None]
        change = cv2.remap(after, places, None, cv2.INTER_CUBIC)[0] - before[_SKIN]
        weights = inverse @ (terms.T @ change)
        moves -= weights[: 2 * count].reshape(2, count).astype(np.float32)
    misfit = float(np.var(change - terms @ weights))
    errors = np.sqrt(misfit * inverse.diagonal()[[count - 1, 2 * count - 1]])
    if not misfit < MOST_MISFIT:
        return 0.0
    return MM_PER_PIXEL * float(np.hypot(*np.maximum(abs(moves[:, -1]) - STANDARD_ERRORS * errors, 0)))
