"""gaze_positions.csv from Pupil Player. Gaze is relative to the head-worn scene camera."""

import numpy as np

from gazekey.recordings.angles import direction_degrees
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble

NAME = "Pupil Core"
LEAST_CONFIDENCE = 0.6
LEFT_THEN_RIGHT = "10"


def matches(header: Header) -> bool:
    return header.has("gaze_timestamp", "norm_pos_x")


def read(header: Header, options: ReadOptions) -> Trace:
    normals = header.each(["gaze_normal{}"], [f"{eye}_{axis}" for eye in LEFT_THEN_RIGHT for axis in "xyz"])
    table = read_table(header, ["gaze_timestamp", "confidence", "norm_pos_x", "norm_pos_y", *normals])
    # The two eye cameras run freely, so their rows can be out of order or coincide.
    table.keep(np.unique(table["gaze_timestamp"], return_index=True)[1])
    table.blank(~(table["confidence"] >= LEAST_CONFIDENCE), "norm_pos_x", *normals)
    time = table.pop_seconds("gaze_timestamp", 1)
    right, down, ahead = table.pop(*normals).reshape(len(time), -1, 3).transpose(2, 0, 1)
    if not np.isnan(ahead).all():
        samples = assemble(time, direction_degrees(right, -down, ahead))
        return Trace(NAME, samples, geometry="the file holds directions, relative to the head")
    # A 2D calibration gives only a place in the scene picture, from its bottom left.
    places = np.column_stack([table["norm_pos_x"], 1 - table["norm_pos_y"]])
    return Trace(NAME, assemble(time, places), "norm")
