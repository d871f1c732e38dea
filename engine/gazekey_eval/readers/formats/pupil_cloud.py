"""gaze.csv from Pupil Cloud. Gaze is relative to the head-worn scene camera."""

import numpy as np

from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble

TIME = "timestamp [ns]"
ANGLES = ("azimuth [deg]", "elevation [deg]")


def matches(header: Header) -> bool:
    return header.has(TIME, *ANGLES)


def read(header: Header, options: ReadOptions) -> Trace:
    table = read_table(header, [TIME, *ANGLES, *filter(header.has, ("worn", "blink id"))])
    # These glasses give an estimate for every frame, eyes or no eyes.
    if "worn" in table.columns:
        table.blank(table["worn"] == 0, *ANGLES)
    if "blink id" in table.columns:
        table.blank(~np.isnan(table["blink id"]), *ANGLES)
    samples = assemble(table.pop_seconds(TIME, 1e9), table.pop(*ANGLES))
    return Trace("Pupil Cloud", samples, geometry="the file holds angles, relative to the head")
