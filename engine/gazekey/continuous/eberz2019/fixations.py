"""Section 4.1: discards badly tracked samples and finds the fixations."""

from dataclasses import dataclass

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.eberz2019.runs import Runs
from gazekey.recordings.recording import Recording

SACCADE_SPEED = 30.0  # degrees a second
NOISE_FACTOR = 4.0  # a noisy tracker's threshold, in median speeds
SMOOTHING_SECONDS = 0.010  # to each side of a step
LONGEST_GAP_SECONDS = 0.075  # a longer loss is a blink, and ends the fixation
SHORTEST_SECONDS = 0.050
# The paper's 10 samples at 500 Hz. Three samples are the fewest that have an acceleration.
LEAST_TRACKED_SECONDS = 0.020
LEAST_SAMPLES = 3


@dataclass(frozen=True)
class Fixations:
    eyes: list[int]  # which of the recording's eyes are used
    samples: Array  # rows of the recording, fixation after fixation
    runs: Runs


def find_fixations(recording: Recording) -> Fixations:
    eyes, tracked = _tracked(recording)
    rows = np.flatnonzero(tracked)
    if len(rows) < LEAST_SAMPLES:
        return Fixations(eyes, rows[:0], Runs(rows[:0]))
    time = recording.time[rows]
    period = 1 / recording.rate_hz
    speed = _step_speeds(time, recording.gaze[rows][:, eyes].mean(axis=1), period)
    threshold = max(SACCADE_SPEED, NOISE_FACTOR * float(np.median(speed)))
    breaks = (speed > threshold) | (_periods(np.diff(time), period) > _periods(LONGEST_GAP_SECONDS, period))
    still = Runs(np.diff(np.r_[0, np.flatnonzero(breaks) + 1, len(rows)]))
    kept = _periods(time[still.last] - time[still.first], period) >= _periods(SHORTEST_SECONDS, period)
    kept &= still.lengths >= max(LEAST_SAMPLES, int(_periods(LEAST_TRACKED_SECONDS, period)))
    return Fixations(eyes, rows[still.spread(kept)], Runs(still.lengths[kept]))


def _periods(seconds: Array | float, period: float) -> Array:
    """Rounds off-centre: common rates give exact halves, which rounding noise would tip either way."""
    return np.asarray(np.floor(seconds / period + 0.4))


def _tracked(recording: Recording) -> tuple[list[int], Array]:
    """The eyes to use, and the samples in which all of them were seen."""
    seen: Array = np.asarray(np.isfinite(recording.gaze).all(axis=2))
    if recording.pupil is not None:
        seen &= ~(recording.pupil <= 0)  # NaN stays: some trackers report the pupil at a lower rate
    together = np.asarray(seen.all(axis=1))
    best = int(seen.sum(axis=0).argmax())
    if 2 * together.sum() < seen[:, best].sum():
        return [best], seen[:, best]
    return list(range(recording.eyes)), together


def _step_speeds(time: Array, gaze: Array, period: float) -> Array:
    """The speed between each sample and the next, from the mean positions before and after."""
    reach = max(1, int(_periods(SMOOTHING_SECONDS, period)))
    sums = np.cumsum(np.vstack([np.zeros(3), np.column_stack([time - time[0], gaze])]), axis=0)
    step = np.arange(1, len(time))
    first, last = np.maximum(step - reach, 0), np.minimum(step + reach, len(time))
    before = (sums[step] - sums[first]) / (step - first)[:, None]
    after = (sums[last] - sums[step]) / (last - step)[:, None]
    seconds, across, up = (after - before).T
    return np.asarray(np.hypot(across, up) / seconds)
