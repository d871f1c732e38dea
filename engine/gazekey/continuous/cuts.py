"""Cuts, joins and thins recordings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gazekey.arrays import Array
from gazekey.errors import BadInputError
from gazekey.recordings.recording import Recording

COLUMNS = ("time", "gaze", "pupil", "target", "screen_brightness", "ambient_lux")


def cut(recording: Recording, start: float, stop: float) -> Recording:
    """The samples from `start` up to, but without, `stop`."""
    return _take(recording, slice(*np.searchsorted(recording.time, [start, stop])))


def first_seconds(recording: Recording, seconds: float | None) -> Recording:
    if seconds is None or not len(recording.time):
        return recording
    return cut(recording, -np.inf, recording.time[0] + seconds)


def alike(first: Recording, second: Recording) -> bool:
    """Whether their columns mean the same, so that they can be joined."""
    both_have_pupils = first.pupil is not None and second.pupil is not None
    return first.eyes == second.eyes and not (both_have_pupils and first.pupil_in_mm != second.pupil_in_mm)


def join(first: Recording, second: Recording) -> Recording:
    """Two parts of one clock. A column that one of them lacks is missing there."""
    if not alike(first, second):
        raise BadInputError("Recordings that differ in their eyes or their pupil's unit cannot be joined.")
    columns = {}
    for name in COLUMNS:
        parts = [getattr(first, name), getattr(second, name)]
        if present := [part for part in parts if part is not None]:
            blanks = (np.full((len(one.time), *present[0].shape[1:]), np.nan) for one in (first, second))
            columns[name] = np.concatenate(
                [blank if part is None else part for part, blank in zip(parts, blanks, strict=True)]
            )
    return Recording(**columns, pupil_in_mm=first.pupil_in_mm or second.pupil_in_mm)


def splice(recordings: Sequence[Recording], pause: float = 0.5) -> Recording:
    """One after another. The pause keeps the jump in gaze from passing for a saccade."""
    whole = recordings[0]
    for part in recordings[1:]:
        shift = whole.time[-1] + pause - part.time[0] if len(whole.time) and len(part.time) else 0
        whole = join(whole, replace(part, time=part.time + shift))
    return whole


def thin(recording: Recording, rate_hz: float) -> Recording:
    """As a slower tracker of the same precision would have sampled it."""
    time = np.arange(recording.time[0], recording.time[-1], 1 / rate_hz)
    columns = recording.gaze.reshape(len(recording.time), -1).T
    gaze = np.column_stack([np.interp(time, recording.time, column) for column in columns])
    rows = np.rint(np.interp(time, recording.time, np.arange(len(recording.time)))).astype(int)
    return replace(_take(recording, rows), time=time, gaze=gaze.reshape(len(time), -1, 2))


def _take(recording: Recording, rows: slice | Array) -> Recording:
    columns = {name: getattr(recording, name) for name in COLUMNS}
    return replace(recording, **{name: cells[rows] for name, cells in columns.items() if cells is not None})
