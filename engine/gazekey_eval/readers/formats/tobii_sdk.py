"""Samples logged from Tobii's Analytics SDK or Pro SDK, a column for each coordinate."""

from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.formats.tobii_studio import WORST_VALIDITY
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble


class Names(NamedTuple):
    eyes: tuple[str, str]
    times: tuple[str, ...]  # microseconds
    point: str  # a fraction of the screen
    point_mm: str  # this and the origin are in the tracker's frame
    origin_mm: str
    pupil: str
    validity: str | None  # the Pro SDK writes NaN for what is invalid


ANALYTICS = Names(("L", "R"), ("Time",), "GazePos2d", "GazePos3d", "EyePos3d", "PupilDm", "Validity")
PRO = Names(
    ("left_", "right_"),
    ("device_time_stamp", "system_time_stamp"),
    "gaze_point_on_display_area_",
    "gaze_point_in_user_coordinate_system_",
    "gaze_origin_in_user_coordinate_system_",
    "pupil_diameter",
    None,
)


def matches(header: Header) -> bool:
    return any(header.has(f"{names.eyes[0]}{names.point}x") for names in (ANALYTICS, PRO))


def read(header: Header, options: ReadOptions) -> Trace:
    names = ANALYTICS if header.has("LGazePos2dx") else PRO
    clock = header.first(*names.times) or names.times[0]
    points = [eye + names.point + axis for eye in names.eyes for axis in "xy"]
    pupils = header.each(["{}" + names.pupil], names.eyes)
    validity = [eye + names.validity for eye in names.eyes] if names.validity else []
    left = names.eyes[0]
    in_space = header.each(
        [left + "{}"], [part + axis for part in (names.point_mm, names.origin_mm) for axis in "xyz"]
    )
    table = read_table(header, [clock, *points, *pupils, *validity, *in_space])
    for index, name in enumerate(validity):
        table.blank(~(table[name] <= WORST_VALIDITY), points[2 * index], *pupils[index : index + 1])
    time, gaze = table.pop_seconds(clock, 1e6), table.pop(*points)
    screen = _fit_screen(np.column_stack([gaze[:, :2], table.pop(*in_space)])) if in_space else Screen()
    return Trace("Tobii SDK", assemble(time, gaze, table.pop(*pupils), pupil_in_mm=True), "norm", screen)


def _fit_screen(rows: Array) -> Screen:
    """Each gaze point is given twice, on the screen and in space, and that fixes the screen's plane."""
    rows = rows[~np.isnan(rows).any(axis=1)]
    on_screen = np.column_stack([rows[:, :2], np.ones(len(rows))])
    (across, down, corner), _, rank, _ = np.linalg.lstsq(on_screen, rows[:, 2:5], rcond=1e-3)
    normal = np.cross(across, down)
    if rank < 3 or not normal.any():
        return Screen()
    distance = abs((np.median(rows[:, 5:], axis=0) - corner) @ normal) / np.linalg.norm(normal)
    return Screen.stated([round(np.linalg.norm(side), 1) for side in (across, down)], None, distance)
