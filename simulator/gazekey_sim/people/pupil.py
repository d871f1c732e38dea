"""A pupil: it answers light after a delay, narrows quickly, widens slowly and never rests."""

import math
from collections.abc import Callable

import numpy as np

from gazekey.common.arrays import Array
from gazekey_sim.people.wander import Wander
from gazekey_sim.traits import Traits

TICK_HZ = 50
SMALLEST_SHARE = 0.19  # of its size in the dark
STEEPNESS = 0.245
MUSCLE_SECONDS = 0.12  # rounds off the start of each movement
UNREST_SECONDS = (1.5, 40.0)


def steady_pupil_mm(traits: Traits, lux: Array) -> Array:
    opening = 1 / (1 + (lux / traits.half_pupil_lux) ** STEEPNESS)
    return np.asarray(traits.dark_pupil_mm * (SMALLEST_SHARE + (1 - SMALLEST_SHARE) * opening))


class Pupil:
    """Starts adapted to the first light that it meets."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._unrest = [Wander(seconds, TICK_HZ, 1, rng) for seconds in UNREST_SECONDS]
        self._sizes: list[float] = []

    def follow(self, time: Array, traits: Traits, lux_at: Callable[[Array], Array]) -> Array:
        """Samples x 2 eyes, in millimetres. Each call continues from the last."""
        if not self._sizes:
            self._tick = math.floor(time[0] * TICK_HZ)
            self._drive = self._size = float(steady_pupil_mm(traits, lux_at(time[:1]))[0])
            self._sizes = [self._size]
        ticks = np.arange(self._tick + 1 - len(self._sizes), math.ceil(time[-1] * TICK_HZ) + 1)
        new = ticks[len(self._sizes) :] / TICK_HZ
        unrest = sum(each.take(len(new))[:, 0] for each in self._unrest) / math.sqrt(len(self._unrest))
        goals = steady_pupil_mm(traits, lux_at(new - traits.pupil_delay_seconds))
        narrow, widen, muscle = (
            1 - math.exp(-1 / (TICK_HZ * seconds))
            for seconds in (traits.narrowing_seconds, traits.widening_seconds, MUSCLE_SECONDS)
        )
        factors = np.exp(traits.pupil_unrest * unrest).ravel()
        for goal, factor in zip(goals.tolist(), factors.tolist(), strict=True):
            self._drive += (goal - self._drive) * (narrow if goal < self._drive else widen)
            self._size += (self._drive * factor - self._size) * muscle
            self._sizes.append(self._size)
        sizes = np.interp(time, ticks / TICK_HZ, self._sizes)
        self._tick, self._sizes = int(ticks[-1]), self._sizes[-2:]
        return np.outer(sizes, 1 + np.array([0.5, -0.5]) * traits.pupil_difference)
