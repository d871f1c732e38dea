"""Opens a recording in any known format."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from gazekey.errors import BadInputError
from gazekey.recordings.options import ReadOptions
from gazekey.recordings.recording import Recording
from gazekey.recordings.source import Source
from gazekey.recordings.trace import Trace

Reader: TypeAlias = Callable[[Path], Recording]


def read_recording(path: Path, options: ReadOptions | None = None) -> Recording:
    """The recording in degrees, or BadInputError."""
    trace = read_trace(path, options)
    if trace.unit != "deg":
        raise BadInputError(f"{path}: {trace.geometry}.")
    if trace.samples.mostly_pauses:
        raise BadInputError(f"{path}: over nine tenths of it are pauses between a few samples at a time.")
    return trace.samples


def read_trace(path: Path, options: ReadOptions | None = None) -> Trace:
    """Also succeeds where the screen is unknown, leaving positions in the file's own unit."""
    from gazekey.recordings.formats.detect import read_any  # loads Arrow

    options = options or ReadOptions()
    return read_any(Source(Path(path)), options).in_degrees(options.screen)
