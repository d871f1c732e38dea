"""The output folder. It belongs to one run, and keeps each finished piece of work."""

import contextlib
import fcntl
import json
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from gazekey.common.errors import BadInputError
from gazekey.common.files import write_atomically
from gazekey.common.inputs import read_small

Job: TypeAlias = tuple[str, Callable[[], Any]]  # a piece's name, and how to make it

MARK = "campaign.json"
MOST_BYTES = 20_000_000  # of a piece


class Pieces:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(exist_ok=True)

    def within(self, name: str) -> "Pieces":
        return Pieces(self._folder / name)

    def has(self, name: str) -> bool:
        return self._path(name).exists()

    def save(self, name: str, content: Any) -> None:
        write_atomically(self._path(name), json.dumps(content, separators=(",", ":")).encode(), 0o644)

    def load(self, name: str) -> Any:
        try:
            return json.loads(read_small(self._path(name), MOST_BYTES))
        except (ValueError, RecursionError) as error:
            raise BadInputError(f"{self._path(name)} is damaged. Delete it, and run again.") from error

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json"


@contextlib.contextmanager
def claim(folder: Path, identity: Mapping[str, Any]) -> Iterator[Pieces]:
    """Refuses a folder that holds anything but a run with the same identity."""
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        descriptor = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInputError(f"Another campaign is running in {folder}.") from None
        _mark(folder, json.dumps(identity, indent=1))
        yield Pieces(folder / "progress")


def _mark(folder: Path, identity: str) -> None:
    mark = folder / MARK
    if mark.exists():
        if read_small(mark, MOST_BYTES + len(identity)) != identity.encode():
            raise BadInputError(
                f"{folder} holds a run with another campaign, seed or code (see its {MARK}). "
                "Choose another --out."
            )
    elif any(not path.name.startswith(".draft-") for path in folder.iterdir()):
        raise BadInputError(f"{folder} is not empty, and holds no campaign. Choose another --out.")
    else:
        write_atomically(mark, identity.encode(), 0o644)
