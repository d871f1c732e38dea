"""The raw data export of SMI's BeGaze."""

import numpy as np

from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble

TIME = "RecordingTime [ms]"
GROUP = "Category Group"
GROUPS = ("eye", "information", "annotation")
PUPILS = ("Pupil Diameter {} [mm]", "Pupil Size {} X [px]")
SAMPLE_CATEGORIES = ("blink", "fixation", "saccade", "visual intake", "-", "")


def matches(header: Header) -> bool:
    return header.has(TIME) and bool(_eyes(header))


def read(header: Header, options: ReadOptions) -> Trace:
    eyes = _eyes(header)
    points = [f"Point of Regard {eye} {axis} [px]" for eye in eyes for axis in "XY"]
    pupils = header.each(PUPILS, ["Left", "Right"] if eyes == ["Binocular"] else eyes)
    categories = header.each(["Category {}", "Category Binocular", "Category"], eyes)
    words = dict.fromkeys(categories, SAMPLE_CATEGORIES) | ({GROUP: GROUPS} if header.has(GROUP) else {})
    table = read_table(header, [TIME, *points, *pupils], words=words, missing=["-"])
    # Trial separators, clicks and annotations have rows of their own.
    if GROUP in words:
        table.keep((table[GROUP] == 0) | (table.any_of(*points) & ~table.any_of(GROUP)))
    elif categories:
        table.keep(table.any_of(*points) | (table.any_of(*categories) & table.any_of(TIME)))
    for index, (x, y) in enumerate(zip(points[::2], points[1::2], strict=True)):
        table.blank((table[x] == 0) & (table[y] == 0), x)
        if categories:
            table.blank(table[categories[index]] == SAMPLE_CATEGORIES.index("blink"), x)
        if len(pupils) == len(eyes):  # a lost eye is given the other's gaze, but no pupil
            table.blank(table[pupils[index]] == 0, x)
    time = table.pop_seconds(TIME, 1e3)
    pupil = table.pop(*pupils)
    if len(pupils) > len(eyes):
        pupil = np.where(pupil > 0, pupil, np.nan).mean(axis=1, keepdims=True)
    in_mm = any(name.endswith("[mm]") for name in pupils)
    return Trace("SMI BeGaze", assemble(time, table.pop(*points), pupil, pupil_in_mm=in_mm), "px")


def _eyes(header: Header) -> list[str]:
    pattern = "Point of Regard {} X [px]"
    return header.present(pattern, ["Left", "Right"]) or header.present(pattern, ["Binocular"])
