"""Tobii Studio's exports: All-Data of version 2, and the data export of version 3."""

import re

import numpy as np

from gazekey.recordings.angles import median_distance
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble

EYES = ("Left", "Right")
TIMES = {"MicroSecondTimestamp": 1e6, "EyeTrackerTimestamp": 1e6, "Timestamp": 1e3, "RecordingTimestamp": 1e3}
WORST_VALIDITY = 1  # from 2 to 4, the tracker cannot tell which eye it saw, or saw none


def matches(header: Header) -> bool:
    return bool(header.first(*TIMES) and _points(header))


def read(header: Header, options: ReadOptions) -> Trace:
    clock = header.first(*TIMES) or ""
    points = _points(header)
    validity = [f"Validity{eye}" for eye in EYES]
    pupils, distances = header.each(["Pupil{}"], EYES), header.each(["Distance{}"], EYES)
    table = read_table(header, [clock, *points, *validity, *pupils, *distances])
    table.keep(~np.isnan(table[validity[0]]))  # events have rows of their own
    for index, name in enumerate(validity):
        lost = ~(table[name] <= WORST_VALIDITY)
        table.blank(lost, points[2 * index], *pupils[index : index + 1], *distances[index : index + 1])
    time = table.pop_seconds(clock, TIMES[clock])
    samples = assemble(time, table.pop(*points), table.pop(*pupils), pupil_in_mm=True)
    size_px = header.setting("Recording resolution") or re.findall(
        r"\d+", header.first_value("RecordingResolution")
    )
    screen = Screen.stated(None, size_px, median_distance(table.pop(*distances)))
    return Trace("Tobii Studio", samples, "px", screen)


def _points(header: Header) -> list[str]:
    old = header.each(["GazePoint{}"], [axis + eye for eye in EYES for axis in "XY"])
    return old or header.each(["GazePoint{} (ADCSpx)"], [eye + axis for eye in EYES for axis in "XY"])
