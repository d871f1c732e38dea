"""Guards for files that a user names."""

import io
import re
import stat
import tomllib
from pathlib import Path
from typing import Any

from gazekey.common.errors import BadInputError

MOST_KEY_PARTS = 32  # tomllib takes time and memory by the square of their number
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MOST_KEY_PARTS}}}"""
)


def require_regular(path: Path) -> None:
    """A pipe or a device may never answer, or never end."""
    try:
        mode = path.stat().st_mode
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}.") from error
    if not stat.S_ISREG(mode):
        raise BadInputError(f"{path}: not a regular file. Save the data to a file first.")


def read_small(path: Path, most_bytes: int) -> bytes:
    require_regular(path)
    with path.open("rb") as file:
        content = file.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise BadInputError(f"{path} is over {most_bytes:,} bytes, too long for a file of its kind.")
    return content


def parse_toml(content: bytes) -> dict[str, Any]:
    """Raises ValueError, with the reason."""
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()  # with any line ending
    if _DEEP_KEY.search(text):
        raise ValueError(f"a key has over {MOST_KEY_PARTS} parts")
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise ValueError("its lists or tables nest too deeply") from error
