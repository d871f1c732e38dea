"""Tobii Pro Lab's data export, from a screen or from glasses, with whichever columns were ticked."""

import numpy as np

from gazekey.common.arrays import Array
from gazekey.recordings.angles import direction_degrees, median_distance, project
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import Table, read_table
from gazekey_eval.readers.trace import Trace, assemble

NAME = "Tobii Pro Lab"
EYES = ("left", "right")
# Ticks a second, by the heading's unit. A spreadsheet that lacks the letter μ saves a question mark.
TICKS = {" [ms]": 1e3, " [μs]": 1e6, " [us]": 1e6, " [?s]": 1e6, "": None}
TIMES = {f"{clock} timestamp{unit}": TICKS[unit] for clock in ("Recording", "Eyetracker") for unit in TICKS}
MM = ("Gaze point {} (DACSmm)",)
PIXELS = ("Gaze point {}", "Gaze point {} [DACS px]")
DIRECTIONS = ("Gaze direction {}", "Gaze direction {} [HUCS norm]", "Gaze direction {} [DACS norm]")
ON_MEDIA = ("Gaze point {} [MCS px]", "Gaze point {} [MCS norm]")
PUPILS = ("Pupil diameter {}", "Pupil diameter {} [mm]")
ONLY_GLASSES = (
    "Gaze point 3D X",
    "Pupil position left X",
    "Gyro X",
    "Accelerometer X",
    "Recording media width",
)
SEEN = ("valid", "0", "1")
VALIDITY = (*SEEN, "invalid", "2", "3", "4")
# These tell samples from the rows of events, mouse and gyroscope.
SAMPLE_WORDS = {"Sensor": ("eye tracker",), "Validity left": VALIDITY, "Validity right": VALIDITY}


def matches(header: Header) -> bool:
    return bool(header.first(*TIMES) and (_gaze_columns(header)[1] or header.each(ON_MEDIA, "XY")))


def read(header: Header, options: ReadOptions) -> Trace:
    eyes, gaze, patterns = _gaze_columns(header)
    if not gaze or (not eyes and header.first(*ONLY_GLASSES)):
        raise header.source.fault(
            "its gaze is a place on the stimulus, or in the scene video of Tobii's glasses. "
            "Export Gaze direction too.",
            header.line,
        )
    pupils = header.each(PUPILS, eyes)
    origins = header.each(["Eye position {} (DACSmm)"], _parts(eyes or EYES, "XYZ"))
    table, time = _read_samples(header, [*gaze, *pupils, *origins])
    for eye, x in zip(eyes, gaze[:: 3 if patterns is DIRECTIONS else 2], strict=False):
        if header.has(f"Validity {eye}"):
            table.blank(table[f"Validity {eye}"] >= len(SEEN), x)
    if patterns is DIRECTIONS:
        angles, geometry = _angles(table.pop(*gaze))
        return Trace(NAME, assemble(time, angles, table.pop(*pupils), pupil_in_mm=True), geometry=geometry)
    table.refuse_thousands_points(*gaze)
    samples = assemble(time, table.pop(*gaze), table.pop(*pupils), pupil_in_mm=True)

    heads = table.pop(*origins).reshape(len(time), -1, 3)
    seen = [eye[whole] for eye in heads.swapaxes(0, 1) if (whole := ~np.isnan(eye).any(axis=1)).any()]
    sides = header.each(["Recording resolution {}", "Recording resolution {} [px]"], ["width", "height"])
    size_px = [header.first_value(side) for side in sides]
    screen = options.screen.over(Screen.stated(None, size_px, median_distance(heads[..., 2])))
    if screen.size_mm or not (patterns is MM and seen and screen.distance_mm):
        return Trace(NAME, samples, "mm" if patterns is MM else "px", screen)
    # The screen's size is not exported, so zero is straight ahead of the eyes.
    ahead = np.mean([np.median(eye, axis=0) for eye in seen], axis=0)[:2]
    project(samples.gaze, ahead, np.full(2, screen.distance_mm))
    return Trace(
        NAME, samples, geometry=f"the eyes' median position, {screen.distance_mm:.0f} mm from the screen"
    )


def _parts(eyes: tuple[str, ...], axes: str) -> list[str]:
    return [f"{eye} {axis}" for eye in eyes for axis in axes]


def _gaze_columns(header: Header) -> tuple[tuple[str, ...], list[str], tuple[str, ...]]:
    """The eyes, their columns and the patterns that found them. The mean of both eyes is the last choice."""
    for eyes in (EYES, EYES[:1], EYES[1:]):
        for patterns, axes in ((MM, "XY"), (PIXELS, "XY"), (DIRECTIONS, "XYZ")):
            if columns := header.each(patterns, _parts(eyes, axes)):
                return eyes, columns, patterns
    return (), header.each(PIXELS, "XY"), PIXELS


def _read_samples(header: Header, names: list[str]) -> tuple[Table, Array]:
    words = {name: known for name, known in SAMPLE_WORDS.items() if header.has(name)}
    if not words and header.has("Event"):
        words = {"Event": ("",)}
    for clock in filter(header.has, TIMES):
        table = read_table(header, [clock, *names], words=words)
        if words:
            table.keep(table.any_of(*names) | (table.any_of(*words) & table.any_of(clock)))
        if np.diff(table[clock]).all():  # above 1000 Hz whole milliseconds repeat, so try the tracker's clock
            break
    return table, table.pop_seconds(clock, TIMES[clock] or _ticks_per_second(table[clock]))


def _ticks_per_second(time: Array) -> float:
    """Either unit has the same heading. At 30 to 1200 Hz a step is under 34 ms and over 833 µs."""
    return 1e6 if len(time) > 1 and np.median(np.diff(time)) > 200 else 1e3


def _angles(directions: Array) -> tuple[Array, str]:
    """The axes of glasses run left, up and ahead. A screen's run right, down and back toward the user."""
    x, y, z = directions.reshape(len(directions), -1, 3).transpose(2, 0, 1)
    if np.nansum(z) > 0:
        return direction_degrees(-x, y, z), "the file holds directions, relative to the head"
    return direction_degrees(x, -y, -z), "the file holds directions, relative to the screen"
