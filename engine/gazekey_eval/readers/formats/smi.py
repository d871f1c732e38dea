"""Text from SMI's IDF Converter."""

from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble

PUPILS = ("{} Mapped Diameter [mm]", "{} Pupil Diameter [mm]", "{} Dia X [px]", "{} Dia [px]")
MESSAGE = r'(^|[\t,;|])[ "]*MSG[ "]*[\t,;|\n]'


def matches(header: Header) -> bool:
    return header.has("Time") and any(header.has(f"{eye} POR X [px]") for eye in "LRB")


def read(header: Header, options: ReadOptions) -> Trace:
    eyes = [eye for eye in "LR" if header.has(f"{eye} POR X [px]")] or ["B"]
    points = [f"{eye} POR {axis} [px]" for eye in eyes for axis in "XY"]
    pupils = header.each(PUPILS, eyes)
    table = read_table(header, ["Time", *points, *pupils], skip=MESSAGE)
    for index in range(len(eyes)):
        x, y = points[2 * index : 2 * index + 2]
        table.blank((table[x] == 0) & (table[y] == 0), x)
        if pupils:  # a lost eye is given the other's gaze, but no pupil
            table.blank(table[pupils[index]] == 0, x)
    samples = assemble(
        table.pop_seconds("Time", 1e6),
        table.pop(*points),
        table.pop(*pupils),
        pupil_in_mm=any(name.endswith("[mm]") for name in pupils),
    )
    screen = Screen.stated(
        header.setting("Stimulus Dimension [mm]"),
        header.setting("Calibration Area"),
        *header.setting("Head Distance [mm]")[:1],
    )
    return Trace("SMI", samples, "px", screen)
