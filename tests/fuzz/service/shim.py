"""Builds shim.c with libFuzzer, ASan and UBSan, and runs it. Needs clang and its runtime."""

import subprocess
import sys
import tempfile
from pathlib import Path

SEEDS = [
    b"\0prompt Go\ninfo Look\nmatch\n",
    b"\0prompt Go\nno-match\n",
    b"\0start\nmatch\n",
    b"\0info " + bytes([65]) * 500 + b"\n",
]

with tempfile.TemporaryDirectory() as name:
    program, corpus = Path(name, "shim"), Path(name, "corpus")
    checks = ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    subprocess.run(
        ["clang", "-g", "-O1", *checks, "-o", program, Path(__file__).with_suffix(".c")], check=True
    )
    corpus.mkdir()
    for number, seed in enumerate(SEEDS):
        (corpus / str(number)).write_bytes(seed)
    sys.exit(subprocess.run([program, *sys.argv[1:], corpus], check=False).returncode)
