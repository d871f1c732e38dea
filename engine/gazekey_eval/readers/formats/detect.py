"""Tells a file's format from its content."""

from gazekey_eval.readers.formats import (
    bids,
    eyelink,
    gazepoint,
    plain,
    pupil_cloud,
    pupil_core,
    smi,
    tobii_pro_lab,
    tobii_sdk,
    tobii_studio,
)
from gazekey_eval.readers.header import possible_headers
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.source import Source
from gazekey_eval.readers.trace import Trace

# Each has `matches(header)` and `read(header, options)`.
TABLES = (smi, tobii_pro_lab, tobii_studio, tobii_sdk, gazepoint, pupil_core, pupil_cloud, plain)


def read_any(source: Source, options: ReadOptions) -> Trace:
    headers = list(possible_headers(source))
    if options.columns:
        wanted = options.columns.values()
        for header in headers:
            if header.has(*wanted):
                return plain.read(header, options)
        absent = [name for name in wanted if not any(header.has(name) for header in headers)]
        raise source.fault(f"no header row has {' and '.join(map(repr, absent or wanted))}.")
    for header in headers:
        for table in TABLES:
            if table.matches(header):
                trace: Trace = table.read(header, options)
                return trace
    if eyelink.matches(source):
        return eyelink.read(source, options)
    if bids.matches(source):
        return bids.read(source, options)
    if bids.is_companion(source):
        raise source.fault("this holds no samples. Give the _physio.tsv.gz that it belongs to.")
    if not headers:
        raise source.fault(
            "no known format: no early row names columns, split by commas, semicolons or tabs."
        )
    widest = max(headers, key=lambda header: sum(map(bool, header.names)))
    if widest.first("duration", "duration [ms]"):
        raise source.fault("this lists events, not samples. Give the file of gaze positions.", widest.line)
    names = ", ".join(name[:30] for name in widest.names[:12])
    cause = f"no known format has the columns {names}. Say which is which with --column."
    raise source.fault(cause, widest.line)
