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
MOST_LEADING_COLUMNS = 100  # that a user may have put in front; a pattern repeats at most 1000 times


def matches(header: Header) -> bool:
    """PsychoPy's Tobii modules write the same names in other units, but put Event last."""
    named = header.has("TimeStamp", "Event", *POINTS, *PUPILS)
    return named and header.index("Event") < min(header.index(POINTS[0]), MOST_LEADING_COLUMNS)


def read(header: Header, options: ReadOptions) -> Trace:
    cut = header.separator
    cell = f"[^{cut}]*"
    too_short = f"^{cell}([{cut}]{cell}){{0,{len(POINTS)}}}$"  # a message, or a line of a report
    has_event = f'^({cell}[{cut}]){{{header.index("Event")}}}[ "]*[^{cut} "]'
    table = read_table(header, ["TimeStamp", *POINTS, *PUPILS], flags=FLAGS, skip=f"{too_short}|{has_event}")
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
