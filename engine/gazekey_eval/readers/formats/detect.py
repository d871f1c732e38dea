"""Tells a file's format from its content."""

from gazekey_eval.readers.formats import (
    bids,
    eyelink,
    eyelink_viewer,
    gazepoint,
    plain,
    pupil_cloud,
    pupil_core,
    pygaze,
    smi,
    smi_begaze,
    tobii_pro_lab,
    tobii_sdk,
    tobii_studio,
    unknown,
)
from gazekey_eval.readers.header import possible_headers
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.source import Source
from gazekey_eval.readers.trace import Trace

# Each has `matches(header)` and `read(header, options)`.
# The order counts: PyGaze's log would match Tobii Studio too, and Studio's export Pro Lab.
VENDORS = (
    smi,
    smi_begaze,
    pygaze,
    tobii_studio,
    tobii_pro_lab,
    tobii_sdk,
    eyelink_viewer,
    gazepoint,
    pupil_core,
    pupil_cloud,
)
# These vendors' trackers run at 10 to 2000 Hz, and a clock in the next unit is 1000 times off.
SLOWEST_HZ = 2.5
FASTEST_HZ = 5000
FEWEST_FOR_A_RATE = 10  # samples


def read_any(source: Source, options: ReadOptions) -> Trace:
    headers = list(possible_headers(source))
    if wanted := list(options.columns.values()):
        for header in headers:
            if header.has(*wanted):
                return plain.read(header, options)
        raise unknown.explain(source, headers, wanted)
    for header in headers:
        for vendor in VENDORS:
            if vendor.matches(header):
                return _with_likely_rate(source, vendor.read(header, options))
        if plain.matches(header):
            return plain.read(header, options)
    if bids.matches(source):
        return bids.read(source, options)
    if eyelink.matches(source):
        return eyelink.read(source, options)
    raise unknown.explain(source, headers, wanted)


def _with_likely_rate(source: Source, trace: Trace) -> Trace:
    """Other programs keep a vendor's headings, but change the unit of time or write a row a fixation."""
    rate_hz = trace.samples.rate_hz
    if len(trace.samples.time) >= FEWEST_FOR_A_RATE and not SLOWEST_HZ <= rate_hz <= FASTEST_HZ:
        raise source.fault(
            f"read as {trace.format}, it runs at {rate_hz:.3g} Hz. Its time has another unit, or it lists "
            "events, not samples. Say which column is which with --column."
        )
    return trace
