"""Notices a stream that repeats itself or the enrolment: living eyes never keep the same rhythm twice.

Only each saccade's time and direction are compared, which noise, an offset or a gain hardly change.
"""

import numpy as np

from gazekey.common.arrays import Array

SMALLEST_DEG = 1.0  # noise makes and hides smaller saccades
TIME_SLACK_S = 0.012  # a 60 Hz tracker times a saccade within it; fixations vary six times as much
TURN_SLACK = np.radians(30)
RECENT = 40  # saccades that are compared; ten seconds of reading
REPEATED = 24  # of those; real recordings stay far below it
TRIED = 3  # runs of the latest saccades propose the lags
SHORTEST_LAG_S = 0.1
REMEMBERED = 15_000  # saccades; an hour of reading
MOST_ENROLLED = 1000
PAUSE_S = 60.0  # between the enrolment and the stream


def fingerprint(times: Array, moves: Array) -> Array:
    """Saccades x 2: the wait before each in ms, and its direction in degrees. It holds no size or place."""
    times, directions = (column[:MOST_ENROLLED] for column in _sizeable(times, moves))
    waits = np.diff(np.rint(1000 * times), prepend=np.rint(1000 * times[:1]))
    return np.column_stack([waits.clip(0, 60_000), np.degrees(directions) % 360]).astype(np.uint16)


class Repeats:
    """`enrolled` is a `fingerprint`."""

    def __init__(self, enrolled: Array) -> None:
        self._times, self._directions = (
            enrolled[:, 0].cumsum() / 1000,
            np.radians(enrolled[:, 1], dtype=float),
        )
        self._offset: float | None = None
        self._unjudged = 0

    def excuse(self) -> None:
        """What came so far is not held against the sitter, though it must not come again."""
        self._unjudged = 0

    def see(self, times: Array, moves: Array) -> int:
        """Takes the next saccades. Returns how many of the `RECENT` repeat earlier ones, all at one lag."""
        times, directions = _sizeable(times, moves)
        if not len(times):
            return 0
        if self._offset is None:
            self._offset = self._times.max(initial=0) + PAUSE_S - times[0]
        self._times = np.r_[self._times, times + self._offset][-REMEMBERED:]
        self._directions = np.r_[self._directions, directions][-REMEMBERED:]
        self._unjudged = min(self._unjudged + len(times), RECENT)
        if self._unjudged < REPEATED:
            return 0
        recent = slice(-self._unjudged, None)
        wanted = self._times[recent, None] - self._lags()
        rows = np.searchsorted(self._times, wanted - TIME_SLACK_S)
        on_time = np.abs(self._times[rows] - wanted) <= TIME_SLACK_S
        repeated = on_time & _same_way(self._directions[rows], self._directions[recent, None])
        return int(repeated.sum(axis=0).max(initial=0))

    def _lags(self) -> Array:
        """Back to each earlier run of three saccades that is like one of the latest."""
        waits, lags = np.diff(self._times), []
        for run in range(len(waits) - 1 - TRIED, len(waits) - 1):
            like = np.flatnonzero(np.abs(waits[:run] - waits[run]) <= TIME_SLACK_S)
            like = like[np.abs(waits[like + 1] - waits[run + 1]) <= TIME_SLACK_S]
            earlier, latest = like[:, None] + np.arange(3), run + np.arange(3)
            earlier = earlier[_same_way(self._directions[earlier], self._directions[latest]).all(axis=1)]
            lags.append((self._times[latest] - self._times[earlier]).mean(axis=1))
        every = np.concatenate(lags)
        return np.asarray(every[every >= SHORTEST_LAG_S])


def _sizeable(times: Array, moves: Array) -> tuple[Array, Array]:
    kept = np.hypot(*moves.T) >= SMALLEST_DEG
    return times[kept], np.arctan2(moves[kept, 1], moves[kept, 0])


def _same_way(first: Array, second: Array) -> Array:
    return np.asarray(np.cos(first - second) >= np.cos(TURN_SLACK))
