"""Cuts, joins and thins recordings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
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


def join(*parts: Recording) -> Recording:
    """Parts of one clock. A column that one of them lacks is missing there."""
    model = next((part for part in parts if part.pupil is not None), parts[0])
    if not all(alike(model, part) for part in parts):
        raise BadInputError("Recordings that differ in their eyes or their pupil's unit cannot be joined.")
    columns = {}
    for name in COLUMNS:
        cells = [getattr(part, name) for part in parts]
        if present := [each for each in cells if each is not None]:
            blanks = (np.full((len(part.time), *present[0].shape[1:]), np.nan) for part in parts)
            columns[name] = np.concatenate(
                [blank if each is None else each for each, blank in zip(cells, blanks, strict=True)]
            )
    return Recording(**columns, pupil_in_mm=any(part.pupil_in_mm for part in parts))


def splice(recordings: Sequence[Recording], pause: float = 0.5) -> Recording:
    """One after another. The pause keeps the jump in gaze from passing for a saccade."""
    parts, end = [], None
    for part in recordings:
        if len(part.time):
            part = part if end is None else replace(part, time=part.time + (end + pause - part.time[0]))
            end = part.time[-1]
        parts.append(part)
    return join(*parts)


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
