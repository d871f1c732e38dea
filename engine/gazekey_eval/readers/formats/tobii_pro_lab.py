"""Tobii Pro Lab's data export, with whichever columns were ticked."""

import numpy as np

from gazekey.common.arrays import Array
from gazekey.recordings.angles import median_distance, project
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble

NAME = "Tobii Pro Lab"
EYES = ("left", "right")
TIMES = tuple(f"Recording timestamp{unit}" for unit in ("", " [ms]", " [μs]", " [us]"))
MM = ("Gaze point {} (DACSmm)",)
PIXELS = ("Gaze point {}", "Gaze point {} [DACS px]")
PUPILS = ("Pupil diameter {}", "Pupil diameter {} [mm]")
WORDS = {
    "Validity left": ("invalid", "valid"),
    "Validity right": ("invalid", "valid"),
    "Sensor": ("eye tracker",),
}
PER_EYE = [f"{eye} {axis}" for eye in EYES for axis in "XY"]


def matches(header: Header) -> bool:
    return bool(header.first(*TIMES) and (header.each(MM + PIXELS, PER_EYE) or header.each(PIXELS, "XY")))


def read(header: Header, options: ReadOptions) -> Trace:
    clock = header.first(*TIMES) or ""
    in_mm = header.each(MM, PER_EYE)
    points = in_mm or header.each(PIXELS, PER_EYE) or header.each(PIXELS, "XY")
    pupils = header.each(PUPILS, EYES) if len(points) == 4 else []
    origins = header.each(["Eye position {} (DACSmm)"], [f"{eye} {axis}" for eye in EYES for axis in "XYZ"])
    words = {name: known for name, known in WORDS.items() if header.has(name)}
    table = read_table(header, [clock, *points, *pupils, *origins], words=words)
    if words:  # events and the mouse have rows of their own
        table.keep(~np.isnan(table[list(words)[-1]]))
    for index, eye in enumerate(EYES):
        if f"Validity {eye}" in words and len(points) == 4:
            table.blank(table[f"Validity {eye}"] == 0, points[2 * index])
    time = table.pop_seconds(clock, _ticks_per_second(table[clock]))
    samples = assemble(time, table.pop(*points), table.pop(*pupils), pupil_in_mm=True)

    heads = table.pop(*origins).reshape(len(time), -1, 3)
    seen = [eye[whole] for eye in heads.swapaxes(0, 1) if (whole := ~np.isnan(eye).any(axis=1)).any()]
    size_px = [header.first_value(f"Recording resolution {side}") for side in ("width", "height")]
    screen = options.screen.over(Screen.stated(None, size_px, median_distance(heads[..., 2])))
    if screen.size_mm or not (in_mm and seen and screen.distance_mm):
        return Trace(NAME, samples, "mm" if in_mm else "px", screen)
    # The screen's size is not exported, so zero is straight ahead of the eyes.
    ahead = np.mean([np.median(eye, axis=0) for eye in seen], axis=0)[:2]
    project(samples.gaze, ahead, np.full(2, screen.distance_mm))
    return Trace(
        NAME, samples, geometry=f"the eyes' median position, {screen.distance_mm:.0f} mm from the screen"
    )


def _ticks_per_second(time: Array) -> float:
    """Either unit has the same heading. At 30 to 1200 Hz a step is under 34 ms and over 833 µs."""
    return 1e6 if len(time) > 1 and np.median(np.diff(time)) > 200 else 1e3
