"""What the Python fuzzers share. Each takes libFuzzer's options, such as -max_total_time=40."""

import contextlib
import os
import socket
import sys
import tempfile
import warnings
from pathlib import Path

import atheris
import numpy  # noqa: F401  (only gazekey's code is to be instrumented, so its libraries come first)

scratch = tempfile.TemporaryDirectory(prefix="gazekey-fuzz-")
FOLDER = Path(scratch.name)


def instrumented():
    return atheris.instrument_imports(include=["gazekey"])


@contextlib.contextmanager
def sensor():
    """Yields a socket's path, and a function that accepts one reader."""
    path = FOLDER / "sensor"
    path.unlink(missing_ok=True)
    with socket.create_server(str(path), family=socket.AF_UNIX) as listener:
        yield path, lambda: listener.accept()[0]


def fuzz(test, seeds):
    corpus = FOLDER / "corpus"
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    warnings.simplefilter("error", RuntimeWarning)  # the engine would log these
    if fuzzer := os.fork():  # libFuzzer leaves without cleaning up
        sys.exit(os.waitstatus_to_exitcode(os.waitpid(fuzzer, 0)[1]))
    atheris.Setup([*sys.argv, str(corpus)], test)
    atheris.Fuzz()
