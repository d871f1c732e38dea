"""What the report's files share."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from gazekey.text import printable


@contextlib.contextmanager
def drafted(path: Path) -> Iterator[TextIO]:
    """For files too long to hold in memory. They take their name only once they are whole."""
    draft = path.with_name(f".draft-{path.name}")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def as_text(cell: str) -> str:
    """Keeps a name from running as a formula, or acting on a terminal that shows the file."""
    return printable(f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell)
