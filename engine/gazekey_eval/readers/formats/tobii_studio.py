"""Tobii Studio's exports: All-Data of version 2, and the data export of version 3."""

import re

import numpy as np

from gazekey.common.arrays import Array
from gazekey.recordings.angles import median_distance
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import Table, read_table
from gazekey_eval.readers.trace import Trace, assemble

EYES = ("Left", "Right")
TIMES = {"MicroSecondTimestamp": 1e6, "EyeTrackerTimestamp": 1e6, "Timestamp": 1e3, "RecordingTimestamp": 1e3}
WORST_VALIDITY = 1  # from 2 to 4, the tracker cannot tell which eye it saw, or saw none
PSYCHOPY = re.compile(r"Session Start|Event recording mode")
OTHER_PROGRAM = "Its positions may have any unit and origin, so convert it to the plain form."


def matches(header: Header) -> bool:
    return bool(header.first(*TIMES) and _points(header))


def read(header: Header, options: ReadOptions) -> Trace:
    if any(map(PSYCHOPY.match, header.source.head[: header.line])):
        raise header.source.fault(f"this is PsychoPy's log of a Tobii, not Tobii Studio's. {OTHER_PROGRAM}")
    clock = header.first(*TIMES) or ""
    points = _points(header)
    validity = [f"Validity{eye}" for eye in EYES]
    pupils, distances = (
        header.each(["Pupil{}"], EYES if len(points) == 4 else ()),
        header.each(["Distance{}"], EYES),
    )
    table = read_table(header, [clock, *points, *validity, *pupils, *distances])
    table.keep(table.any_of(validity[0]))  # events have rows of their own
    lost = lost_eyes(table, validity)
    for columns in (pupils, distances):
        for name, rows in zip(columns, lost, strict=False):
            table.blank(rows, name)
    for x, rows in zip(points[::2], lost if len(points) == 4 else [lost[0] & lost[1]], strict=True):
        table.blank(rows, x)
    table.refuse_thousands_points(*points)
    time = table.pop_seconds(clock, TIMES[clock])
    samples = assemble(time, table.pop(*points), table.pop(*pupils), pupil_in_mm=True)
    size_px = header.setting("Recording resolution") or re.findall(
        r"\d+", header.first_value("RecordingResolution")
    )
    screen = Screen.stated(None, size_px, median_distance(table.pop(*distances)))
    return Trace("Tobii Studio", samples, "px", screen)


def lost_eyes(table: Table, validity: list[str]) -> list[Array]:
    """Each eye's rows without gaze. In Tobii's codes 0 is best, and one eye's 1 comes with the other's 3."""
    codes = np.array([table[name] for name in validity])
    if not (codes > WORST_VALIDITY).any():
        why = f"for each eye, so it is a flag as in PyGaze's log, not Tobii's code. {OTHER_PROGRAM}"
        table.refuse(validity[0], (codes == 1).all(axis=0), why)
    return list(~(codes <= WORST_VALIDITY))


def _points(header: Header) -> list[str]:
    """Each eye's, or else the mean of both."""
    old = header.each(["GazePoint{}"], [axis + eye for eye in EYES for axis in "XY"])
    new = header.each(["GazePoint{} (ADCSpx)"], [eye + axis for eye in EYES for axis in "XY"])
    return old or new or header.each(["GazePoint{} (ADCSpx)"], "XY")
