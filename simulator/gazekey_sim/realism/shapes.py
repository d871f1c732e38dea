"""Takes a recording's saccades apart as `saccade.path` puts them together."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from gazekey.common.arrays import Array
from gazekey.continuous.events import find_saccades
from gazekey.continuous.trace import even_trace
from gazekey.recordings.recording import Recording
from gazekey_sim.people.saccade import FLIGHT_KNOTS, SETTLING_KNOTS, SETTLING_SECONDS, stroke, wobble_scale

CROSSINGS = (0.2, 0.8)  # of the jump; the time between them gives the stroke's duration
JUMPS_DEG = (1.2, 20.0)
BEFORE_SECONDS, AFTER_SECONDS = 0.02, 0.11  # the still time that a saccade needs around it
RESTING_SECONDS = 0.012
_FIRST_CROSSING = brentq(lambda phase: stroke(phase) - CROSSINGS[0], 0, 1)


class Shapes(NamedTuple):
    jump: Array
    seconds: Array
    wobble: Array  # saccades x knots


def take_apart(recording: Recording) -> Shapes:
    trace = even_trace(recording)
    gaze = trace.eyes[:, 0] @ (1, 1j)
    start, _, stop, _ = find_saccades(trace)
    first, last = start - trace.samples(BEFORE_SECONDS), stop + trace.samples(AFTER_SECONDS)
    alone = (first > np.r_[0, stop[:-1]]) & (last < np.r_[start[1:], len(gaze)])
    found = (_shape(gaze[a:b], trace.rate_hz) for a, b in zip(first[alone], last[alone], strict=True))
    shapes = [shape for shape in found if shape]
    return Shapes(*(np.array([shape[column] for shape in shapes]) for column in range(3)))


def _shape(gaze: Array, rate_hz: float) -> tuple[complex, float, Array] | None:
    time, rest = np.arange(len(gaze)) / rate_hz, round(RESTING_SECONDS * rate_hz)
    origin = gaze[:rest].mean()
    jump = gaze[-3 * rest : -rest].mean() - origin
    if not (np.isfinite(gaze).all() and JUMPS_DEG[0] < abs(jump) < JUMPS_DEG[1]):
        return None
    progress = np.maximum.accumulate(((gaze - origin) / jump).real)
    early, late = np.interp(CROSSINGS, progress, time)
    seconds = (late - early) / (1 - 2 * _FIRST_CROSSING)
    phase = np.minimum(np.arange(FLIGHT_KNOTS + SETTLING_KNOTS + 1) / FLIGHT_KNOTS, 1)
    settling = np.r_[np.zeros(FLIGHT_KNOTS), np.linspace(0, SETTLING_SECONDS, SETTLING_KNOTS + 1)]
    knots = early + (phase - _FIRST_CROSSING) * seconds + settling
    wobble = (np.interp(knots, time, gaze) - origin - jump * stroke(phase)) / wobble_scale(jump)
    if knots[0] < 0 or knots[-1] > time[-1] or abs(wobble).max() > 1:
        return None
    # No step at either end.
    return (
        jump,
        seconds,
        wobble
        - np.linspace(wobble[0], 0, len(phase)) * (1 - phase)
        - wobble[-1] * (settling / SETTLING_SECONDS),
    )
