"""gaze_positions.csv from Pupil Player. Gaze is relative to the head-worn scene camera."""

import numpy as np

from gazekey.recordings.angles import direction_degrees
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import RESTART, read_table
from gazekey_eval.readers.trace import Trace, assemble

NAME = "Pupil Core"
LEAST_CONFIDENCE = 0.6
LEFT_THEN_RIGHT = "10"
TIMES = ("gaze_timestamp", "timestamp", "world_timestamp")  # as versions of Pupil Player name it
# The files of pupil positions and of fixations have a time and norm_pos_x too.
NOT_GAZE = ("id", "eye_id", "diameter", "duration")
MOST_DISORDER_S = 1  # between the two eye cameras


def matches(header: Header) -> bool:
    return header.has("norm_pos_x") and (
        header.has(TIMES[0]) or bool(header.first(*TIMES) and not header.first(*NOT_GAZE))
    )


def read(header: Header, options: ReadOptions) -> Trace:
    clock = header.first(*TIMES) or ""
    normals = header.each(["gaze_normal{}"], [f"{eye}_{axis}" for eye in LEFT_THEN_RIGHT for axis in "xyz"])
    table = read_table(header, [clock, "confidence", "norm_pos_x", "norm_pos_y", *normals])
    # The two eye cameras run freely, so their rows can be out of order or coincide.
    steps = np.diff(table[clock], prepend=np.nan)
    table.refuse(clock, steps < -MOST_DISORDER_S, f"long before the sample above. {RESTART}")
    table.keep(np.unique(table[clock], return_index=True)[1])
    table.blank(~(table["confidence"] >= LEAST_CONFIDENCE), "norm_pos_x", *normals)
    time = table.pop_seconds(clock, 1)
    right, down, ahead = table.pop(*normals).reshape(len(time), -1, 3).transpose(2, 0, 1)
    if not np.isnan(ahead).all():
        samples = assemble(time, direction_degrees(right, -down, ahead))
        return Trace(NAME, samples, geometry="the file holds directions, relative to the head")
    # A 2D calibration gives only a place in the scene picture, from its bottom left.
    places = np.column_stack([table["norm_pos_x"], 1 - table["norm_pos_y"]])
    return Trace(NAME, assemble(time, places), "norm")
