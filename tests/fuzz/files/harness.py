"""Runs a fuzz target: `python tests/fuzz/files/TARGET.py -max_total_time=40`. Needs `pip install atheris`.

A target has `seeds()`, and `check(data, folder)`, which may raise only BadInputError.
"""

import contextlib
import gc
import os
import sys
import tempfile
import types
import warnings
from pathlib import Path

from gazekey.common.errors import BadInputError

# Values at the edges, which changing bytes at random would seldom spell.
TOKENS = [
    "nan",
    "inf",
    "-1",
    "0",
    "1e308",
    "1e-308",
    "9e18",
    "null",
    "true",
    "[]",
    "{}",
    '""',
    "\\u0000",
    "\\ud800",
]


def run(check, seeds):
    import atheris

    sys.path.insert(0, str(Path(__file__).parents[2]))  # the tests hold the seeds
    with tempfile.TemporaryDirectory(prefix="gazekey-fuzz-", dir="/dev/shm") as scratch:  # a disk is slower
        if child := os.fork():  # libFuzzer ends its process without cleaning up
            sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        folder = Path(scratch)

        def one(data):
            with contextlib.suppress(BadInputError):
                check(data, folder)

        (corpus := folder / "corpus").mkdir()
        for number, seed in enumerate(seeds()):
            (corpus / str(number)).write_bytes(seed)
            one(seed)  # loads whatever is imported late
        escaped = ("".join(f"\\x{byte:02x}" for byte in token.encode()) for token in TOKENS)
        (folder / "tokens").write_text("".join(f'"{token}"\n' for token in escaped))
        for each in gc.get_objects():
            if type(each) is types.FunctionType and str(each.__module__).startswith("gazekey"):
                atheris.instrument_func(each)
        warnings.simplefilter("error", RuntimeWarning)  # NumPy's would reach the user's terminal
        options = [f"-dict={folder / 'tokens'}", "-rss_limit_mb=1000", "-timeout=20", *sys.argv[1:]]
        replaying = any(not word.startswith("-") for word in sys.argv[1:])
        atheris.Setup([sys.argv[0], *options, *([] if replaying else [str(corpus)])], one)
        atheris.Fuzz()
