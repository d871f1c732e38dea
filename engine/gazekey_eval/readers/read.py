"""Opens a recording in any known format."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from gazekey.common.errors import BadInputError
from gazekey.recordings.recording import Recording
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.source import Source
from gazekey_eval.readers.trace import Trace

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
    from gazekey_eval.readers.formats.detect import read_any  # loads Arrow

    options = options or ReadOptions()
    return read_any(Source(Path(path)), options).in_degrees(options.screen)
