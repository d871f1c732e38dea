"""The path of a saccade. Places are complex degrees from the screen's centre: right + up * 1j.

A saccade is a minimum-jerk stroke plus a wobble: its skew, curve, overshoot and settling. Wobbles are
sums of a few curves that `realism.fit` found in real saccades, and each person has their own mix.
"""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array

MODEL_FILE = Path(__file__).with_name("saccades.npz")
SETTLING_SECONDS = 0.08
FLIGHT_KNOTS, SETTLING_KNOTS = 40, 80
SATURATING_DEG = 6.0  # the wobble grows with the jump, but less and less
SHORT_DEG, LONG_DEG = 3.0, 13.0  # a step along a line of text, and the sweep back


class Saccade(NamedTuple):
    start: float
    seconds: float
    origin: complex
    jump: complex
    wobble: Array  # how much of each curve


@functools.cache
def model() -> dict[str, Array]:
    """`curves`, the `scatter` between saccades, and the `mean` person with factors for each variation."""
    with np.load(MODEL_FILE) as arrays:
        return dict(arrays)


def pairs(places: Array) -> Array:
    """Right and up, as columns."""
    return np.column_stack([places.real, places.imag])


def stroke(phase: Array) -> Array:
    return np.asarray(phase**3 * (10 - 15 * phase + 6 * phase**2))


def kinds(jump: complex) -> tuple[float, float, float]:
    """How far a jump is rightward, short and leftward, or long and leftward. Each kind has its shape."""
    length = abs(jump)
    left = 0.5 - 0.5 * jump.real / length if length else 0.5
    long = min(max((length - SHORT_DEG) / (LONG_DEG - SHORT_DEG), 0), 1)
    return 1 - left, left * (1 - long), left * long


def wobble_scale(jump: Array) -> Array:
    """Turns a wobble, which is along + across * 1j, into degrees on the screen."""
    return np.asarray(jump / (1 + abs(jump) / SATURATING_DEG))


def path(saccades: Sequence[Saccade], time: Array) -> Array:
    """Where the eyes are at each time, none of which is before the first saccade."""
    start, seconds, origin, jump, wobble = map(np.array, zip(*saccades, strict=True))
    which = np.searchsorted(start, time, "right") - 1
    elapsed, seconds = time - start[which], seconds[which]
    phase = np.minimum(elapsed / seconds, 1)
    settled = np.minimum(np.maximum(elapsed - seconds, 0) / SETTLING_SECONDS, 1)
    curves = wobble @ model()["curves"] * wobble_scale(jump)[:, None]
    knot = which * curves.shape[1] + phase * FLIGHT_KNOTS + settled * SETTLING_KNOTS
    wobbling = np.interp(knot, np.arange(curves.size), curves.ravel())
    return np.asarray(origin[which] + jump[which] * stroke(phase) + wobbling)


def place_in(saccade: Saccade, time: float) -> complex:
    """As `path`, for one saccade and one time, and far quicker."""
    start, seconds, origin, jump, wobble = saccade
    phase = min((time - start) / seconds, 1)
    settled = min(max(time - start - seconds, 0) / SETTLING_SECONDS, 1)
    curve = wobble @ model()["curves"]
    wobbling = np.interp(phase * FLIGHT_KNOTS + settled * SETTLING_KNOTS, np.arange(len(curve)), curve)
    return complex(origin + jump * stroke(np.array(phase)) + wobbling * wobble_scale(np.array(jump)))
