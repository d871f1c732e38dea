"""What lies round the head. A tablet or a print that is put before the camera brings its own."""

import cv2
import numpy as np

from gazekey.common.arrays import Array
from gazekey.watch.thumbnail import Place

# Changes are in logarithms. The limits leave the real clips of living people alone.
REACH_MM = 320  # from the face
FEWEST_CELLS = 30
CHANGE = 0.12  # of one cell, beyond its neighbours' range
CHANGED_SHARE = 0.35  # of the cells on each side, since a hand or a passer-by covers only one
EXPOSURE_STEP = 0.16  # of all cells alike, between two frames
BALANCE_STEP = 0.07  # of one colour against the others
MEMORY_SECONDS = 3.0
NEIGHBOURS = np.ones((3, 3), np.uint8)


class Surroundings:
    def __init__(self, cells: Array) -> None:
        self.exposure = np.zeros(3, np.float32)  # how far it has moved since the first frame
        self._usual = cells.copy()
        self._known = np.zeros(cells.shape[:2], bool)

    def have_changed(self, cells: Array, place: Place, seconds: float) -> bool:
        """`seconds` is since the last call."""
        free = ~place.body(cells)
        near = free & self._known & place.oval(cells, REACH_MM, REACH_MM)
        changed = near.sum() >= FEWEST_CELLS and self._compare(cells, near, place)
        if changed:
            self._known[:] = False
        rate = np.where(self._known, min(seconds / MEMORY_SECONDS, 1), 1) * free
        self._usual += (cells - self._usual) * rate[..., None].astype(np.float32)
        self._known = free
        return bool(changed)

    def _compare(self, cells: Array, near: Array, place: Place) -> bool:
        seen = cells[near]
        step = np.median(seen - self._usual[near], axis=0)
        self._usual += step
        self.exposure += step
        least, most = cv2.erode(self._usual, NEIGHBOURS)[near], cv2.dilate(self._usual, NEIGHBOURS)[near]
        is_new = np.maximum(least - seen, seen - most).max(axis=1) > CHANGE
        is_relit = abs(step.mean()) > EXPOSURE_STEP or abs(step - step.mean()).max() > BALANCE_STEP
        is_left = np.nonzero(near)[1] < place.x
        sides = [is_new[side] for side in (is_left, ~is_left) if side.sum() >= FEWEST_CELLS / 2]
        return bool(is_relit or all(side.mean() > CHANGED_SHARE for side in sides))
