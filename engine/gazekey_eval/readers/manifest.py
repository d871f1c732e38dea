"""A manifest lists files by person, visit and task."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from gazekey.common.errors import BadInputError
from gazekey.common.inputs import require_regular
from gazekey_eval.readers.listing import Listing, fold

COLUMNS = ("person", "visit", "task", "file")
MAX_ROWS = 300_000


@dataclass(frozen=True)
class Entry:
    person: str
    visit: str
    task: str
    file: Path


def read_manifest(path: Path) -> list[Entry]:
    """Files are relative to the manifest."""
    listing = Listing(path, COLUMNS, most_rows=MAX_ROWS, kind="a manifest")
    rows = listing.rows(names=COLUMNS[:3], optional=["task"])
    return [Entry(row["person"], row["visit"], row["task"], listing.locate(row["file"])) for _, row in rows]


def select(entries: list[Entry], selector: str) -> list[Entry]:
    """The entries of `VISIT` or `VISIT:TASK`, in any letter case."""
    # Under an ASCII locale an accent arrives as escaped bytes.
    wanted = fold(selector.encode(errors="surrogateescape").decode(errors="replace"))
    chosen = [each for each in entries if wanted in (fold(each.visit), fold(f"{each.visit}:{each.task}"))]
    if not chosen:
        known = sorted({f"{entry.visit}:{entry.task}" for entry in entries})
        raise BadInputError(f"The manifest has no {selector!r}. It has: {', '.join(known[:20])}.")
    return chosen


def files_by_person(entries: Iterable[Entry]) -> dict[str, list[Path]]:
    """In the manifest's order."""
    files: dict[str, list[Path]] = {}
    for entry in entries:
        files.setdefault(entry.person, []).append(entry.file)
    return files


def shared_files(first: Iterable[Entry], second: Iterable[Entry]) -> set[Path]:
    """However their paths are spelled."""
    taken = {os.path.realpath(entry.file) for entry in first}
    return {entry.file for entry in second if os.path.realpath(entry.file) in taken}


def require_files(entries: Iterable[Entry]) -> None:
    """Finds a missing file before the work on those above it."""
    for entry in entries:
        require_regular(entry.file)
