"""Whether the picture stands still or goes round in a loop, as no live one does."""

import math

import numpy as np

from gazekey.common.arrays import Array, Image

FROZEN_SECONDS = 3.0  # of identical frames; cameras repeat one or two, and a sensor always adds noise
STEP_SECONDS = 0.25
NEAR_STEPS = 4
LOOP_STEPS = range(8, 480)  # so loops of 2 s to 2 min
CLOSER = 0.5  # a frame repeats one if their squared distance is under this share of that to a near frame
MEMORY_SECONDS = 12.0
LOOP_SHARE = 0.55  # of the recent frames repeat at one lag
ABOVE_OTHERS = 0.35  # that share less the median lag's; living faces in real clips reach 0.17
LONGEST_GAP_SECONDS = 1.0


class Freeze:
    def __init__(self) -> None:
        self._pixels, self._since = b"", 0.0

    def see(self, image: Image, time: float) -> bool:
        if (pixels := image[::7, ::7, 1].tobytes()) != self._pixels:
            self._pixels, self._since = pixels, time
        return time - self._since >= FROZEN_SECONDS


class Loop:
    """Finds a lag at which a series is more like itself than it is a second apart."""

    def __init__(self, size: int) -> None:
        self._past = np.full((LOOP_STEPS.stop, size), np.nan, np.float32)  # the latest first
        self._shares = np.zeros(len(LOOP_STEPS))
        self._last: tuple[float, Array] | None = None

    def see(self, values: Array, time: float) -> bool:
        """Frames come unevenly, so the series is taken at even steps between them."""
        (then, before), self._last = self._last or (time, values), (time, values)
        steps = range(math.floor(then / STEP_SECONDS) + 1, math.floor(time / STEP_SECONDS) + 1)
        for step in steps[-LOOP_STEPS.stop :]:
            share = (step * STEP_SECONDS - then) / (time - then)
            is_known = time - then <= LONGEST_GAP_SECONDS
            self._add(before + share * (values - before) if is_known else np.full(len(values), np.nan))
        if (best := self._shares.max()) < LOOP_SHARE:
            return False
        # A head that keeps coming back to rest is like itself at every lag.
        if looped := bool(best - np.median(self._shares[self._shares > 0]) >= ABOVE_OTHERS):
            self._shares[:] = 0
        return looped

    def _add(self, values: Array) -> None:
        self._past[1:], self._past[0] = self._past[:-1], values
        if np.isfinite(self._past[[0, NEAR_STEPS], 0]).all():
            distances = ((self._past - self._past[0]) ** 2).sum(axis=1)
            repeats = distances[LOOP_STEPS.start :] < CLOSER * distances[NEAR_STEPS]
            self._shares += (repeats - self._shares) * (STEP_SECONDS / MEMORY_SECONDS)
