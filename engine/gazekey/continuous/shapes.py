"""Describes each saccade the same way at every sampling rate: what the network sees."""

from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.events import find_saccades
from gazekey.continuous.filters import cubic_spline, maximum_filter1d
from gazekey.continuous.trace import Trace, mean_of_seen

REACH_S = 0.15  # a saccade is described by the samples this near its middle
# Times from the middle. They lie densest on the saccade and the oscillation after it.
KNOTS_S = np.r_[-150, -110, -85, -70, -60, -52:-24:4, -24:60:2, 60:100:4, 100, 110, 125, 150] / 1000
NOISE_LAGS_S = (0.001, 0.002, 0.004, 0.008, 0.016)
REST_S = ((-0.13, -0.04), (0.06, 0.13))  # where the eye is most likely still
NOISE_FLOOR_DEG = 0.002
TYPICAL_LOG_NOISE = -4.0
FASTEST_HZ = 1000.0  # the network has seen no faster tracker


class Shapes(NamedTuple):
    """One row a saccade, float32."""

    velocity: Array  # x intervals between knots x 2, degrees a second
    missing: Array  # x intervals: the share not seen
    move: Array  # x 2, degrees
    peak: Array  # x 2, degrees a second
    place: Array  # x 2, degrees
    timing: Array  # x 2: seconds before and after the middle
    tracker: Array  # log noise for each lag and axis, then log rate


def describe(trace: Trace) -> tuple[Array, Shapes]:
    """The time and the shape of each saccade. The trace must not be empty."""
    start, peak, stop, _ = find_saccades(trace)
    middle = _middle(trace, peak)
    knots = middle[:, None] + KNOTS_S * trace.rate_hz
    path = np.nan_to_num(trace.step).cumsum(axis=0)  # stands still across a gap
    unseen = np.isnan(trace.step[:, 0])
    rows = np.arange(len(path))
    positions = np.stack([cubic_spline(axis, knots) for axis in path.T], axis=-1)
    missing = np.diff(np.interp(knots, rows, unseen.cumsum())) / np.diff(knots)
    rate = np.full(len(peak), np.log2(min(trace.rate_hz, FASTEST_HZ) / 250))
    columns = (
        np.diff(positions, axis=1) / np.diff(KNOTS_S)[:, None],
        np.where((knots[:, :-1] < 0) | (knots[:, 1:] > rows[-1]), 1, missing),
        path.take(stop, axis=0, mode="clip") - path.take(start - 1, axis=0, mode="clip"),
        trace.velocity[peak],
        mean_of_seen(trace.eyes[peak], axis=1),
        np.column_stack([middle - start, stop - middle]) / trace.rate_hz,
        np.column_stack([*(_noise(trace, path, unseen, peak, lag) for lag in NOISE_LAGS_S), rate]),
    )
    return np.interp(middle, rows, trace.time), Shapes(*(column.astype(np.float32) for column in columns))


def _middle(trace: Trace, peak: Array) -> Array:
    """The centre of mass of the fast part, between samples. The peak itself wanders with noise."""
    offsets = np.arange(-trace.samples(0.03), trace.samples(0.03) + 1)
    speed = np.linalg.norm(trace.velocity.take(peak[:, None] + offsets, axis=0, mode="clip"), axis=2)
    mass = np.maximum(np.nan_to_num(speed) - 0.4 * speed[:, [len(offsets) // 2]], 0)
    return np.asarray(peak + mass @ offsets / mass.sum(axis=1))


def _noise(trace: Trace, path: Array, unseen: Array, peak: Array, lag_s: float) -> Array:
    """How far the resting eye strays from a straight line over one lag, for each axis."""
    lag = trace.samples(lag_s)
    offsets = np.concatenate([np.arange(*np.rint(np.multiply(span, trace.rate_hz))) for span in REST_S])
    rows = peak[:, None] + offsets.astype(int)
    before, at, after = (path.take(rows + shift, axis=0, mode="clip") for shift in (-lag, 0, lag))
    bend = np.log(np.abs(before - 2 * at + after) + NOISE_FLOOR_DEG) - TYPICAL_LOG_NOISE
    bend[maximum_filter1d(unseen, 2 * lag + 1).take(rows, mode="clip")] = np.nan
    return np.nan_to_num(mean_of_seen(bend, axis=1))
