"""What is measured in a recording, real or simulated, by the same code."""

import numpy as np
from scipy.ndimage import label

from gazekey.auth.challenge.timing import Timing, reaction, settled
from gazekey.common.arrays import Array
from gazekey.continuous.events import find_saccades
from gazekey.continuous.trace import Trace, even_trace, mean_of_seen
from gazekey.recordings.recording import Recording

SMALLEST_DEG = 0.7  # anything smaller is taken for part of a fixation
SHORTEST_BLINK_SECONDS = 0.04
STRETCH_SECONDS = 0.5


class _Saccades:
    """Those away from any gap."""

    def __init__(self, trace: Trace) -> None:
        self.gaze = mean_of_seen(trace.eyes, axis=1) @ (1, 1j)
        start, peak, _, stop = find_saccades(trace)
        margin = np.arange(-trace.samples(0.1), trace.samples(0.1))
        clear = np.isfinite(self.gaze.take(peak[:, None] + margin, mode="clip")).all(axis=1)
        jump = self.gaze.take(stop, mode="clip") - self.gaze[start]
        small = abs(jump) < SMALLEST_DEG
        self.small_per_second = float((clear & small).sum() / len(self.gaze) * trace.rate_hz)
        between = zip(stop[~small][:-1], start[~small][1:], strict=True)
        self.fixations = [
            self.gaze[a:b] for a, b in between if b > a + 3 and np.isfinite(self.gaze[a:b]).all()
        ]
        self.jump, self.speed = jump[clear & ~small], np.hypot(*trace.velocity[peak[clear & ~small]].T)

    def peak_speed(self, degrees: float) -> float:
        near = abs(np.log(abs(self.jump) / degrees)) < 0.25
        return _median(self.speed[near] * (degrees / abs(self.jump[near])) ** 0.5)


def of_reading(recording: Recording) -> dict[str, float]:
    trace = even_trace(recording)
    saccades = _Saccades(trace)
    steps = saccades.jump.real[abs(saccades.jump) < 7]
    return _of_any(recording, trace, saccades) | {
        "Fixation, ms": 1000 * _median([len(each) for each in saccades.fixations]) / trace.rate_hz,
        "Step along the line, deg": _median(steps[steps > 0]),
        "Steps to the left, %": 100 * float(np.mean(steps < 0)),
        "Peak speed at 3 deg, deg/s": saccades.peak_speed(3),
    }


def of_dots(recording: Recording) -> dict[str, float]:
    assert recording.target is not None
    trace = even_trace(recording)
    saccades, timing = _Saccades(trace), Timing()
    time, gaze, target = recording.time, recording.mean_gaze(), recording.target
    reactions, misses = [], []
    for row in np.flatnonzero(np.abs(np.diff(target, axis=0)).sum(axis=1) > 0) + 1:
        opens, closes, last = np.searchsorted(time, time[row] + np.array([timing.opens, timing.closes, 1]))
        reactions.append(reaction(time[row:last] - time[row], gaze[row:last], target[row] - target[row - 1]))
        if (place := settled(gaze[opens:closes])) is not None:
            misses.append(place - target[row])
    seconds = np.array([each for each in reactions if each is not None])
    return _of_any(recording, trace, saccades) | {
        "Reaction, to half the jump, ms": 1000 * _median(seconds),
        "Reaction, 95th percentile, ms": 1000 * float(np.quantile(seconds, 0.95)) if len(seconds) else np.nan,
        "Miss in the login's window, deg": _median(np.hypot(*(misses - np.median(misses, axis=0)).T)),
        "Small saccades a second": saccades.small_per_second,
        **{f"Peak speed at {size} deg, deg/s": saccades.peak_speed(size) for size in (5, 10, 20)},
    }


def of_tracking(recording: Recording) -> dict[str, float]:
    trace = even_trace(recording)
    apart = np.nanmedian(recording.gaze[:, 0] - recording.gaze[:, -1], axis=0)
    assert recording.pupil is not None
    sizes = trace.place(np.where(recording.pupil > 0, recording.pupil, np.nan))
    pupils, ratios = np.nanmedian(sizes, axis=0), sizes[:, 0] / sizes[:, -1]
    return _of_any(recording, trace, _Saccades(trace)) | {
        "Eyes apart, deg": float(np.hypot(*apart)),
        "Pupils apart, %": 100 * float(abs(np.log(pupils[0] / pupils[-1]))),
        "Change of that difference in 8 s, %": _change(trace, ratios, 8),
    }


def _of_any(recording: Recording, trace: Trace, saccades: _Saccades) -> dict[str, float]:
    gaps, _ = label(np.isnan(saccades.gaze))
    blinks = np.bincount(gaps)[1:] >= trace.samples(SHORTEST_BLINK_SECONDS)
    reach = trace.samples(0.1)
    drifts = [abs(each[-1 - reach] - each[-1]) for each in saccades.fixations if len(each) > 1.5 * reach]
    steps = abs(np.diff(trace.eyes[:, 0] @ (1, 1j)))
    measures = {
        "Step between samples, deg": _median(steps),
        "Change of that step in 16 s, %": _change(trace, steps, 16),
        "Drift in 100 ms, deg": _median(drifts),
        "Blinks and gaps a minute": float(60 * blinks.sum() / len(gaps) * trace.rate_hz),
        "Samples lost, %": 100 * float(np.isnan(trace.eyes).mean()),
    }
    if recording.pupil is not None:
        low, middle, high = np.quantile(recording.pupil[recording.pupil > 0], (0.25, 0.5, 0.75))
        measures |= {"Pupil": float(middle), "Pupil's quartiles apart, %": float(100 * (high - low) / middle)}
    return measures


def _change(trace: Trace, values: Array, seconds: float) -> float:
    """The usual difference, in percent, between the medians of two stretches that far apart."""
    size, apart = trace.samples(STRETCH_SECONDS), round(seconds / STRETCH_SECONDS)
    levels = np.array([_median(values[row : row + size]) for row in range(0, len(values) - size, size)])
    logs = np.log(np.where(levels > 0, levels, np.nan))
    return 100 * _median(abs(logs[apart:] - logs[:-apart]))


def _median(values: Array | list[float] | list[int]) -> float:
    finite = np.asarray(values, float)[np.isfinite(values)]
    return float(np.median(finite)) if len(finite) else np.nan
