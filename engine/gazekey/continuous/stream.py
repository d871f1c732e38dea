"""Turns a tracker's chunks, however they are cut, into windows of about a second."""

from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.default import DefaultMethod
from gazekey.continuous.observation import Summary
from gazekey.continuous.shapes import REACH_S
from gazekey.continuous.trace import seen_eyes
from gazekey.recordings.cuts import alike, cut, join
from gazekey.recordings.recording import Recording

BREAK_S = 1.5  # without eyes; longer than a glance at a key, and shorter than a change of seats
SHORTEST_S = 0.7  # less waits for the next chunk
KEPT_S = 2.5  # that wait, and the noise around its saccades
KEPT_WITH_LIGHT_S = 8.0  # the pupil is still answering light this old
MOST_KEPT_SAMPLES = 32_000  # that time at twice the fastest tracker's rate


class Second(NamedTuple):
    """A window in which eyes were seen. Its times never run backward, whatever the tracker's clock does."""

    end: float
    length: float
    in_view: float  # seconds
    after_break: bool
    rate_hz: float
    summary: Summary  # each saccade is in one window only
    saccade_times: Array
    moves: Array


class Stream:
    def __init__(self, method: DefaultMethod) -> None:
        self._method = method
        self._recent: Recording | None = None
        self._done = self._last_seen = -np.inf  # on the tracker's clock
        self._offset = 0.0

    def feed(self, chunk: Recording) -> list[Second]:
        if not len(chunk.time):
            return []
        if self._recent and _continues(self._recent, chunk):
            recent, shortest = join(self._recent, chunk), SHORTEST_S
        else:
            recent, shortest = chunk, 0
            self._offset += max(0, self._done + BREAK_S - chunk.time[0])
            self._done, self._last_seen = chunk.time[0], -np.inf
        self._recent = _tail(recent)
        if recent.time[-1] - self._done <= shortest:
            return []
        since, self._done = self._done, recent.time[-1]
        return self._seconds(recent, since)

    def _seconds(self, recent: Recording, since: float) -> list[Second]:
        seen = recent.time[seen_eyes(recent).any(axis=1) & (recent.time > since)]
        if not len(seen):
            return []
        count = max(1, round(recent.time[-1] - since))
        length = (recent.time[-1] - since) / count
        numbers = np.clip(np.ceil((seen - since) / length), 1, count)
        returns = set(numbers[np.diff(seen, prepend=self._last_seen) >= BREAK_S].tolist())
        self._last_seen = seen[-1]
        numbers, samples = np.unique(numbers, return_counts=True)
        ends = since + length * numbers
        observed = self._method.observe(recent)
        windows = observed.windows(ends, length + 2 * REACH_S)
        stops = np.searchsorted(observed.saccade_times, ends - REACH_S, side="right")
        own_rows = map(slice, stops - windows.saccades, stops)
        return [
            Second(
                end=float(ends[at] + self._offset),
                length=float(length),
                in_view=float(samples[at] / recent.rate_hz),
                after_break=numbers[at] in returns,
                rate_hz=recent.rate_hz,
                summary=Summary(*(column[[at]] for column in windows)),
                saccade_times=observed.saccade_times[rows] + self._offset,
                moves=observed.moves[rows],
            )
            for at, rows in enumerate(own_rows)
        ]


def _tail(recent: Recording) -> Recording:
    lit = recent.ambient_lux is not None or recent.screen_brightness is not None
    start = recent.time[-1] - (KEPT_WITH_LIGHT_S if lit else KEPT_S)
    return cut(recent, max(start, recent.time[-MOST_KEPT_SAMPLES:][0]), np.inf)


def _continues(recent: Recording, chunk: Recording) -> bool:
    """False after a long silence, a restarted clock or a change of tracker."""
    return alike(recent, chunk) and bool(0 < chunk.time[0] - recent.time[-1] < KEPT_WITH_LIGHT_S)
