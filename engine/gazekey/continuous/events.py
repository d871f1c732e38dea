"""Finds saccades, at any sampling rate, with thresholds that follow the tracker's noise."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.filters import maximum_filter1d, median_filter
from gazekey.continuous.trace import Trace, even_trace, seen_eyes
from gazekey.recordings.recording import Recording

SLOWEST_PEAK = 30.0  # degrees a second
FASTEST_PEAK = 1200.0
PEAK_OVER_NOISE = 4.0
EDGE_OVER_NOISE = 2.0
EDGE_OF_PEAK = 0.04
NOISE_SPAN_S = 0.6
PEAK_SPACING_S = 0.045  # a lower peak this near is the oscillation after a saccade
HALF_SACCADE_S = 0.08
OSCILLATION_S = 0.04
BLINK_MARGIN_S = 0.04
SHORTEST_BLINK_S = 0.04


class Event(IntEnum):
    MISSING = 0
    FIXATION = 1  # smooth pursuit too
    SACCADE = 2
    OSCILLATION = 3  # the wobble after a saccade
    BLINK = 4  # the lid's drag on the gaze, either side of a gap


class Saccades(NamedTuple):
    """Rows of a trace. Each stop is the first row after the event."""

    start: Array
    peak: Array
    stop: Array
    oscillation_stop: Array


def classify(recording: Recording) -> Array:
    """One Event for each sample."""
    if not len(recording.time):
        return np.empty(0, np.int8)
    trace = even_trace(recording)
    missing = np.asarray(np.isnan(trace.eyes[..., 0]).all(axis=1))
    labels = np.full(len(trace.time), Event.FIXATION, np.int8)
    saccades = find_saccades(trace)
    lost = ~maximum_filter1d(~missing, trace.samples(SHORTEST_BLINK_S))
    near_blink = maximum_filter1d(lost, trace.samples(SHORTEST_BLINK_S + 2 * BLINK_MARGIN_S))
    for start, _, stop, oscillation_stop in zip(*saccades, strict=True):
        labels[stop:oscillation_stop] = Event.OSCILLATION
        labels[start:stop] = Event.BLINK if near_blink[start:stop].any() else Event.SACCADE
    labels[near_blink] = Event.BLINK
    return np.where(seen_eyes(recording).any(axis=1), labels[trace.rows], np.int8(Event.MISSING))


def find_saccades(trace: Trace) -> Saccades:
    """Every burst of speed, a blink's included. Each depends on under a second of the trace."""
    speed = np.hypot(*trace.velocity.T)
    noise = _noise(trace, speed)
    speed = np.nan_to_num(speed)
    highest = speed == maximum_filter1d(speed, 2 * trace.samples(PEAK_SPACING_S) + 1)
    fast = (speed > np.maximum(SLOWEST_PEAK, PEAK_OVER_NOISE * noise)) & (speed < FASTEST_PEAK)
    peak = np.flatnonzero(highest & fast & (speed > np.roll(speed, 1)))
    edge = np.maximum(EDGE_OVER_NOISE * noise[peak], EDGE_OF_PEAK * speed[peak])[:, None]
    heading = trace.velocity[peak] / speed[peak, None]

    def rows_onward(offsets: Array) -> Array:
        """How long the eye keeps going the saccade's way. A turn back ends it as a stop does."""
        velocity = trace.velocity.take(peak[:, None] + offsets, axis=0, mode="clip")
        return np.asarray((np.einsum("srk,sk->sr", velocity, heading) > edge).cumprod(axis=1).sum(axis=1))

    reach = np.arange(1, trace.samples(HALF_SACCADE_S) + 1)
    start, stop = peak - rows_onward(-reach), peak + 1 + rows_onward(reach)
    after = np.arange(trace.samples(OSCILLATION_S))
    restless = speed.take(stop[:, None] + after, mode="clip") > 1.5 * edge
    return Saccades(start, peak, stop, stop + (restless * (after + 1)).max(axis=1))


def _noise(trace: Trace, speed: Array) -> Array:
    """The running median of speed: eyes are at rest most of the time."""
    stride = trace.samples(0.015)
    seen = np.flatnonzero(np.isfinite(speed[::stride])) * stride
    if not len(seen):
        return np.zeros_like(speed)
    median = median_filter(speed[seen], trace.samples(NOISE_SPAN_S) // stride | 1)
    return np.asarray(np.interp(np.arange(len(speed)), seen, median))
