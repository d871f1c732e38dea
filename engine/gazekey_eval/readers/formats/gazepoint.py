"""Gazepoint Analysis's all_gaze.csv, and logs of the Open Gaze API. Both use the API's field names."""

import re

import numpy as np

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


def matches(header: Header) -> bool:
    return header.has("BPOGX") or header.has("LPOGX", "RPOGX")


def read(header: Header, options: ReadOptions) -> Trace:
    eyes = "LR" if header.has("LPOGX", "RPOGX") else "B"  # B is the mean of the eyes that were seen
    points = [f"{eye}POG{axis}" for eye in eyes for axis in "XY"]
    flags = {f"{eye}POGX": f"{eye}POGV" for eye in eyes}
    sizes: list[str] = []
    mm_per_unit = None
    for size, flag, scale in PUPILS:
        if not sizes and header.each([flag], "LR") and (sizes := header.each([size], "LR")):
            flags |= {size.format(eye): flag.format(eye) for eye in "LR"}
            mm_per_unit = scale
    depths = header.each(["{}EYEZ"], "LR")
    clock = next(filter(TIME.fullmatch, header.names), "TIME")
    ticks = {name: float(match[1]) for name in header.names if (match := TICK.fullmatch(name))}
    table = read_table(header, [clock, *ticks, *points, *flags.values(), *sizes, *depths])
    for name, flag in flags.items():
        table.blank(table[flag] != 1, name)
    restarts = (np.diff(table[clock]) < 0).any()  # as it does for each stimulus
    time = table.pop_seconds(*(ticks.popitem() if ticks and restarts else (clock, 1)))
    pupil = table.pop(*sizes) * (mm_per_unit or 1)
    if eyes == "B" and sizes:
        pupil = pupil.mean(axis=1, keepdims=True)  # one eye alone would make a step in the trace
    samples = assemble(time, table.pop(*points), pupil, pupil_in_mm=bool(mm_per_unit))
    return Trace("Gazepoint", samples, "norm", Screen(distance_mm=median_distance(1000 * table.pop(*depths))))
