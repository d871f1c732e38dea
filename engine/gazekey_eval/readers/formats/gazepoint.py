"""Gazepoint Analysis's all_gaze.csv, and logs of the Open Gaze API. Both use the API's field names."""

import re

import numpy as np

from gazekey.common.arrays import Array
from gazekey.recordings.angles import median_distance
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble

# A size, its validity flag, and how many mm a unit is; the last is in camera pixels.
PUPILS = (("{}PMM", "{}PMMV", 1), ("{}PUPILD", "{}PUPILV", 1000), ("{}PD", "{}PV", None))
TIME = re.compile(r"TIME\W*(\d.*)?", re.IGNORECASE)  # Analysis appends the date
TICK = re.compile(r"TIMETICK\W*f\W*([1-9]\d{0,12})\W*", re.IGNORECASE)
SHORTEST_FIXATION_S = 0.05  # and three times the step of Gazepoint's slowest tracker


def matches(header: Header) -> bool:
    return bool(header.present("{}POGX", "BLR"))


def read(header: Header, options: ReadOptions) -> Trace:
    # B is the mean of the eyes that were seen.
    eyes = next(each for each in ("LR", "B", "L", "R") if header.each(["{}POGX"], each))
    sides = eyes.replace("B", "LR")
    points = [f"{eye}POG{axis}" for eye in eyes for axis in "XY"]
    flags = {f"{eye}POGX": f"{eye}POGV" for eye in eyes}
    sizes: list[str] = []
    mm_per_unit = None
    for size, flag, scale in PUPILS:
        if not sizes and header.each([flag], sides) and (sizes := header.each([size], sides)):
            flags |= {size.format(eye): flag.format(eye) for eye in sides}
            mm_per_unit = scale
    depths = header.each(["{}EYEZ"], "LR")
    clock = next(filter(TIME.fullmatch, header.names), "TIME")
    ticks = {name: float(match[1]) for name in header.names if (match := TICK.fullmatch(name))}
    fixation = list(filter(header.has, ("FPOGID", "FPOGS")))[:1]
    table = read_table(header, [clock, *ticks, *points, *flags.values(), *sizes, *depths, *fixation])
    if fixation and _is_a_row_a_fixation(table[clock], table[fixation[0]]):
        raise header.source.fault("it has one row for each fixation, not samples. Give all_gaze.csv.")
    for name, flag in flags.items():
        table.blank(table[flag] != 1, name)
    restarts = (np.diff(table[clock]) < 0).any()  # as it does for each stimulus
    time = table.pop_seconds(*(ticks.popitem() if ticks and restarts else (clock, 1)))
    pupil = table.pop(*sizes) * (mm_per_unit or 1)
    if eyes == "B" and sizes:
        pupil = pupil.mean(axis=1, keepdims=True)  # one eye alone would make a step in the trace
    samples = assemble(time, table.pop(*points), pupil, pupil_in_mm=bool(mm_per_unit))
    return Trace("Gazepoint", samples, "norm", Screen(distance_mm=median_distance(1000 * table.pop(*depths))))


def _is_a_row_a_fixation(time: Array, fixation: Array) -> bool:
    """Analysis gives fixations.csv the very columns of all_gaze.csv."""
    new_fixations = (np.diff(fixation) != 0) & (np.abs(np.diff(time)) >= SHORTEST_FIXATION_S)
    return bool(2 * new_fixations.sum() > len(new_fixations))
