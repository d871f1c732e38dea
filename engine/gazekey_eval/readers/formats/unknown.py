"""Says why a text file is no recording, and what to give instead."""

import re

from gazekey.common.errors import BadInputError
from gazekey_eval.readers.cells import MISSING, NUMBER
from gazekey_eval.readers.formats import bids
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.source import Source

EVENTS = "this lists events, not samples. Give the file of gaze positions."
EYE_CAMERA = "this holds the pupil's place in the eye cameras, not gaze. Give gaze_positions.csv."
# Vendors' other files, each known by these columns. The first that fits is named.
OTHER_FILES = {
    ("duration",): EVENTS,
    ("duration [ms]",): EVENTS,
    ("Event Duration [ms]",): EVENTS,
    ("Event Start Trial Time [ms]",): EVENTS,
    ("CURRENT_FIX_X",): EVENTS,
    ("CURRENT_SAC_AMPLITUDE",): EVENTS,
    ("FixationDuration", "MappedFixationPointX"): EVENTS,
    ("norm_pos_x", "diameter"): EYE_CAMERA,
    ("norm_pos_x", "eye_id"): EYE_CAMERA,
    ("norm_pos_x", "id"): EYE_CAMERA,
    ("x_norm", "on_surf"): "this is Pupil Player's gaze on a surface. Give gaze_positions.csv.",
    ("x_norm", "on_srf"): "this is Pupil Player's gaze on a surface. Give gaze_positions.csv.",
    ("timestamp [ns]", "optical axis left x"): "this holds Neon's eye states, not gaze. Give gaze.csv.",
    ("FPOGX",): "it has only Gazepoint's fixation filter. Export BPOGX, BPOGY and BPOGV too.",
    ("left_gaze_point_on_display_area",): (
        "each gaze point is a pair in one cell. Split the Tobii SDK's columns into ones ending _x, _y and _z."
    ),
    ("Recording timestamp", "Eye movement type"): "this Pro Lab export lacks gaze. Tick Gaze point 2D.",
    ("RecordingTimestamp", "GazeEventType"): "this Tobii Studio export lacks gaze. Tick GazePoint (ADCSpx).",
}
JSON = re.compile(r'\s*(\[\s*)*\{\s*("|$)|\s*\[\s*$')
NO_HEADER = (
    "it has no header. Add a first row of names, such as time_ms, left_x_px and left_y_px, "
    "split as the other rows are: by commas, semicolons or tabs."
)


def explain(source: Source, headers: list[Header], wanted: list[str]) -> BadInputError:
    """`wanted` are the columns that the user named, if any."""
    if bids.is_companion(source):
        return source.fault("this holds no samples. Give the _physio.tsv.gz that it belongs to.")
    if JSON.match(source.head[0]):
        return source.fault("this is JSON, not a table. Export the samples as CSV.")
    named = [header for header in headers if _is_mostly_words(header)]
    if not named and re.search(r"\.asc(\.gz)?$", source.path.name):
        return source.fault("it has no header or START line. Convert it again with edf2asc, without -s.")
    if (
        not named
        and re.match(r'[\s"]*[-+.\d]', source.head[-1])
        and not re.search(r"[^\W\d]{4}", source.head[0])
    ):
        return source.fault(NO_HEADER)
    if not named:
        return source.fault("no early row names columns, split by commas, semicolons or tabs.")
    if wanted:
        absent = [name for name in wanted if not any(header.has(name) for header in headers)]
        return source.fault(f"no header row has {' and '.join(map(repr, absent or wanted))}.")
    widest = max(named, key=lambda header: sum(map(bool, header.names)))
    for columns, cause in OTHER_FILES.items():
        if widest.has(*columns):
            return source.fault(cause, widest.line)
    names = ", ".join(name[:30] for name in widest.names[:12])
    cause = f"no known format has the columns {names}. Say which is which with --column."
    return source.fault(cause, widest.line)


def _is_mostly_words(header: Header) -> bool:
    """A row of samples may have a label or a NaN in it."""
    filled = [name for name in header.names if name not in MISSING]
    return 2 * sum(not NUMBER.fullmatch(name) for name in filled) > len(filled)
