"""The sample report of EyeLink Data Viewer."""

from gazekey_eval.readers.formats.eyelink import part_paired_stamps
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble

EYES = ("LEFT", "RIGHT")
# Only Data Viewer has these. Without one, the other names could be anyone's, in any unit.
OWN_COLUMNS = ("RECORDING_SESSION_LABEL", "TRIAL_INDEX", "SAMPLE_INDEX", "LEFT_IN_BLINK", "RIGHT_IN_BLINK")


def matches(header: Header) -> bool:
    return bool(header.has("TIMESTAMP") and header.present("{}_GAZE_X", EYES) and header.first(*OWN_COLUMNS))


def read(header: Header, options: ReadOptions) -> Trace:
    eyes = header.present("{}_GAZE_X", EYES)
    points = [f"{eye}_GAZE_{axis}" for eye in eyes for axis in "XY"]
    pupils = header.each(["{}_PUPIL_SIZE"], eyes)
    table = read_table(header, ["TIMESTAMP", *points, *pupils])
    part_paired_stamps(table["TIMESTAMP"], rate_hz=None)
    samples = assemble(table.pop_seconds("TIMESTAMP", 1e3), table.pop(*points), table.pop(*pupils))
    return Trace("EyeLink Data Viewer", samples, "px")
