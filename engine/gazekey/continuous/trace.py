"""A recording on an even clock, which is what filters need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.filters import gaussian_filter1d
from gazekey.recordings.recording import Recording

LONGEST_GAP_S = 1.0  # a longer pause in the clock is shortened to this, so that it takes no memory
FARTHEST_DEG = 90.0  # no eye turns further: such a value is a tracker's code for "lost"
BRIDGED_S = 0.0085  # a dropped sample or two would otherwise cost a fast tracker the whole saccade
SMOOTHING_S = 0.003
RATES_HZ = (10.0, 4000.0)  # bounds the memory that an absurd clock can claim


@dataclass(frozen=True)
class Trace:
    """Evenly spaced rows. Gaps are rows of NaN, unless short enough to bridge."""

    rate_hz: float
    time: Array
    eyes: Array  # rows x eyes x 2
    rows: Array  # the row of each sample of the recording

    def samples(self, seconds: float) -> int:
        return max(1, round(seconds * self.rate_hz))

    def place(self, values: Array) -> Array:
        """Puts another column of the recording on this clock."""
        return _place(values, self.rows)

    @cached_property
    def step(self) -> Array:
        """The move from the row before, averaged over the eyes seen in both.

        Averaging positions instead would jump whenever one eye is lost.
        """
        return mean_of_seen(np.diff(self.eyes, axis=0, prepend=np.nan), axis=1)

    @cached_property
    def velocity(self) -> Array:
        """Degrees a second, rows x 2. NaN within a few milliseconds of a gap."""
        central = (self.step + np.roll(self.step, -1, axis=0)) * (self.rate_hz / 2)
        sigma = SMOOTHING_S * self.rate_hz
        return np.asarray(gaussian_filter1d(central, sigma, axis=0, radius=int(2.5 * sigma)))


def even_trace(recording: Recording) -> Trace:
    rate = float(np.clip(recording.rate_hz, *RATES_HZ))
    steps = np.minimum(np.diff(recording.time) * rate, LONGEST_GAP_S * rate)
    whole_steps = np.maximum(np.rint(steps), 1)
    steady = np.sum(np.abs(steps - whole_steps) > 0.25) <= 0.05 * len(steps)
    places = np.r_[0, np.cumsum(whole_steps if steady else steps)][: len(recording.time)]
    rows = np.rint(places).astype(int)
    seen = seen_eyes(recording)
    eyes = _place(np.where(seen[..., None], recording.gaze, np.nan), rows)
    if not steady:
        eyes[:] = np.nan  # no sample lies exactly on its row
    widest = max(BRIDGED_S * rate, 1 if steady else 2.5)
    for eye in range(recording.eyes):
        _bridge(eyes[:, eye], places[seen[:, eye]], recording.gaze[seen[:, eye], eye], widest)
    time = np.interp(np.arange(len(eyes)), places, recording.time) if len(rows) else recording.time
    return Trace(rate, time, eyes, rows)


def seen_eyes(recording: Recording) -> Array:
    """Samples x eyes."""
    x, y = np.abs(recording.gaze[..., 0]), np.abs(recording.gaze[..., 1])
    return np.asarray((x < FARTHEST_DEG) & (y < FARTHEST_DEG))


def mean_of_seen(values: Array, axis: int) -> Array:
    """NaN where nothing was seen, without nanmean's warning."""
    seen = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.where(seen, values, 0).sum(axis=axis) / seen.sum(axis=axis))


def _bridge(rows: Array, places: Array, gaze: Array, widest: float) -> None:
    """Fills each empty row that lies between two samples at most `widest` rows apart."""
    empty = np.flatnonzero(np.isnan(rows[:, 0]))
    edges = np.r_[-np.inf, places, np.inf]
    after = np.searchsorted(edges, empty)
    near = empty[edges[after] - edges[after - 1] <= widest]
    if len(near):
        rows[near] = np.column_stack([np.interp(near, places, axis) for axis in gaze.T])


def _place(values: Array, rows: Array) -> Array:
    placed = np.full((rows[-1] + 1 if len(rows) else 0, *values.shape[1:]), np.nan)
    placed[rows] = values
    return placed
