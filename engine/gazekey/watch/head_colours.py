"""Follows a head whose face is turned away or hidden, by the colours of its skin and hair."""

import cv2
import numpy as np

from gazekey.common.arrays import Array
from gazekey.watch.thumbnail import Place

HEAD_MM = (85, 120)  # half its width and height
BIN_WIDTHS = np.array([0.25, 0.08, 0.08])  # of brightness, and of blue and red against green, in logarithms
BINS = 16
STEP_MM = 90  # from one frame to the next
ROAMS_MM = 220  # from where the face was last seen
LEAST_SHARE = 0.45  # of the head's colours must still be there
MOVED = 0.04  # the change in a tenth of the head's cells, in logarithms
STILL_SECONDS = 10.0  # without that, it is a chair in the colour of the hair


class HeadColours:
    def __init__(self, cells: Array, place: Place, time: float) -> None:
        """From the last frame that showed the face."""
        self.place = self._start = place
        self._first, self._free = cells, ~place.body(cells)
        self._moved = time, cells
        bins = _bins(cells)
        head, rest = (_shares(bins[where]) for where in (place.oval(cells, *HEAD_MM), self._free))
        self._belongs = (head / (head + 3 * rest + 1e-4)).astype(np.float32)
        self._usual = float(self._filling(cells)[self._reach(cells)].max(initial=1e-3))

    def is_there(self, cells: Array, time: float) -> bool:
        if self._free.any():
            cells = cells - np.median((cells - self._first)[self._free], axis=0)  # the change of exposure
        filling = self._filling(cells) * self._reach(cells)
        if filling.max() < LEAST_SHARE * self._usual:
            return False
        row, column = np.unravel_index(filling.argmax(), filling.shape)
        self.place = self.place._replace(x=int(column) + 0.5, y=int(row) + 0.5)
        changes = abs(cells - self._moved[1]).max(axis=2)[self.place.oval(cells, *HEAD_MM)]
        if (changes > MOVED).mean() > 0.1:
            self._moved = time, cells
        return time - self._moved[0] < STILL_SECONDS

    def _filling(self, cells: Array) -> Array:
        """For each cell, how much of a head-sized box round it has the head's colours."""
        box = [max(round(1.6 * half * self.place.cells_per_mm), 1) for half in HEAD_MM]
        return np.asarray(cv2.blur(self._belongs[_bins(cells)], box, borderType=cv2.BORDER_CONSTANT))

    def _reach(self, cells: Array) -> Array:
        return np.asarray(
            self.place.oval(cells, STEP_MM, STEP_MM) & self._start.oval(cells, ROAMS_MM, ROAMS_MM)
        )


def _bins(cells: Array) -> Array:
    blue, green, red = np.moveaxis(cells, 2, 0)
    scaled = np.dstack([green - 4.2, blue - green, red - green]) / BIN_WIDTHS + BINS / 2
    return np.asarray(scaled.clip(0, BINS - 1).astype(int) @ (BINS**2, BINS, 1))


def _shares(bins: Array) -> Array:
    """Each colour lends some to its neighbours, since a turned head catches other light."""
    counts = np.bincount(bins, minlength=BINS**3).reshape(BINS, BINS, BINS).astype(float)
    for axis in range(3):
        counts = counts / 2 + (np.roll(counts, 1, axis) + np.roll(counts, -1, axis)) / 4
    return np.asarray(counts.ravel() / max(len(bins), 1))
