"""Writing results that are too long to hold in memory."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO


@contextlib.contextmanager
def drafted(path: Path) -> Iterator[TextIO]:
    """A file takes its name only once it is whole. A link, pipe or device is written through."""
    in_place = path.is_symlink() or (path.exists() and not path.is_file())
    draft = path.with_name(f".draft-{os.getpid()}-{path.name[:50]}")
    try:
        with (path if in_place else draft).open("w", encoding="utf-8", newline="") as file:
            yield file
        if not in_place:
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
