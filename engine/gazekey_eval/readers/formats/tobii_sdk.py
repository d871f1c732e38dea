"""Samples logged from Tobii's Analytics SDK or Pro SDK, a column for each coordinate."""

from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.formats.tobii_studio import lost_eyes
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble


class Names(NamedTuple):
    eyes: tuple[str, str]
    times: tuple[str, ...]  # microseconds
    point: str  # a fraction of the screen
    in_space: tuple[str, ...]  # each spelling of a place in the tracker's frame, in mm
    point_and_origin: tuple[str, str]
    pupil: str


ANALYTICS = Names(("L", "R"), ("Time",), "GazePos2d", ("{}3d{}",), ("GazePos", "EyePos"), "PupilDm")
PRO = Names(
    ("left_", "right_"),
    ("device_time_stamp", "system_time_stamp"),
    "gaze_point_on_display_area_",
    ("{}_in_user_coordinate_system_{}", "{}_in_user_coordinates_{}"),  # the second is Titta's
    ("gaze_point", "gaze_origin"),
    "pupil_diameter",
)
EARLY_TITTA = PRO._replace(point="gaze_on_display_area_")


def matches(header: Header) -> bool:
    return any(_eyes(header, names) for names in (ANALYTICS, PRO, EARLY_TITTA))


def read(header: Header, options: ReadOptions) -> Trace:
    names = next(each for each in (ANALYTICS, PRO, EARLY_TITTA) if _eyes(header, each))
    eyes = list(names.eyes) if names is ANALYTICS else _eyes(header, names)
    clock = header.first(*names.times) or names.times[0]
    points = [eye + names.point + axis for eye in eyes for axis in "xy"]
    pupils = header.each(["{}" + names.pupil], eyes)
    codes = [f"{eye}Validity" for eye in eyes] if names is ANALYTICS else []
    point_flags = header.each(["{}gaze_point_validity", "{}gaze_point_valid"], eyes)
    pupil_flags = header.each(["{}pupil_validity", "{}pupil_valid"], eyes)
    in_space = _in_space(header, names, eyes[0])
    table = read_table(header, [clock, *points, *pupils, *codes, *in_space], flags=point_flags + pupil_flags)
    for index, lost in enumerate(lost_eyes(table, codes) if codes else []):
        table.blank(lost, points[2 * index], *pupils[index : index + 1])
    for flags, columns in ((point_flags, points[::2]), (pupil_flags, pupils)):
        for flag, name in zip(flags, columns, strict=False):
            table.blank(table[flag] == 0, name)
    time, gaze = table.pop_seconds(clock, 1e6), table.pop(*points)
    screen = _fit_screen(np.column_stack([gaze[:, :2], table.pop(*in_space)])) if in_space else Screen()
    return Trace("Tobii SDK", assemble(time, gaze, table.pop(*pupils), pupil_in_mm=True), "norm", screen)


def _eyes(header: Header, names: Names) -> list[str]:
    return header.present("{}" + names.point + "x", names.eyes)


def _in_space(header: Header, names: Names, eye: str) -> list[str]:
    for spelling in names.in_space:
        columns = [eye + spelling.format(part, axis) for part in names.point_and_origin for axis in "xyz"]
        if header.has(*columns):
            return columns
    return []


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
