"""PyGaze's log of a Tobii tracker. It has Tobii Studio's headings, but validity 1 means seen."""

from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble

EYES = ("Left", "Right")
POINTS = [f"GazePoint{axis}{eye}" for eye in EYES for axis in "XY"]
PUPILS = [f"PupilSize{eye}" for eye in EYES]  # -1 when lost
FLAGS = [f"Validity{eye}" for eye in EYES]


def matches(header: Header) -> bool:
    """PsychoPy's Tobii modules write the same names in other units, but put Event last."""
    return header.has("TimeStamp", "Event", *POINTS, *PUPILS) and header.index("Event") == 1


def read(header: Header, options: ReadOptions) -> Trace:
    cut = header.separator
    report_or_message = f'^[^{cut}]*($|[{cut}][ "]*[^{cut} "])'  # a sample's second cell is empty
    table = read_table(header, ["TimeStamp", *POINTS, *PUPILS], flags=FLAGS, skip=report_or_message)
    for flag, x in zip(FLAGS, POINTS[::2], strict=True):
        table.blank(table[flag] == 0, x)
    time = table.pop_seconds("TimeStamp", 1e3)
    samples = assemble(time, table.pop(*POINTS), table.pop(*PUPILS), pupil_in_mm=True)
    size_mm, distance_mm = (
        [10 * float(cm) for cm in header.setting(label)]
        for label in ("display size in cm", "distance between participant and display")
    )
    screen = Screen.stated(size_mm, header.setting("display resolution"), *distance_mm[:1])
    return Trace("PyGaze Tobii", samples, "px", screen)
