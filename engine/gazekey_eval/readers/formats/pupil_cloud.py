"""gaze.csv from Pupil Cloud. Gaze is relative to the head-worn scene camera."""

from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble

TIME = "timestamp [ns]"
ANGLES = ("azimuth [deg]", "elevation [deg]")
PIXELS = ("gaze x [px]", "gaze y [px]")  # all that older exports have


def matches(header: Header) -> bool:
    return header.has(TIME, *ANGLES) or header.has(TIME, *PIXELS)


def read(header: Header, options: ReadOptions) -> Trace:
    gaze = ANGLES if header.has(*ANGLES) else PIXELS
    blinks = filter(header.has, ["blink id"])
    table = read_table(header, [TIME, *gaze, *blinks], flags=filter(header.has, ["worn"]))
    # These glasses give an estimate for every frame, eyes or no eyes.
    if "worn" in table.columns:
        table.blank(table["worn"] == 0, *gaze)
    if "blink id" in table.columns:
        table.blank(table.any_of("blink id"), *gaze)
    samples = assemble(table.pop_seconds(TIME, 1e9), table.pop(*gaze))
    if gaze is PIXELS:
        return Trace("Pupil Cloud", samples, "px")
    return Trace("Pupil Cloud", samples, geometry="the file holds angles, relative to the head")
