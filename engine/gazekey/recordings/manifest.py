"""A manifest lists files by person, visit and task."""

import csv
from dataclasses import dataclass
from pathlib import Path

from gazekey.errors import BadInputError


@dataclass(frozen=True)
class Entry:
    person: str
    visit: str
    task: str
    file: Path


def read_manifest(path: Path) -> list[Entry]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    return [Entry(row["person"], row["visit"], row["task"], path.parent / row["file"]) for row in rows]


def select(entries: list[Entry], selector: str) -> list[Entry]:
    """The entries of `VISIT` or `VISIT:TASK`."""
    chosen = [entry for entry in entries if selector in (entry.visit, f"{entry.visit}:{entry.task}")]
    if not chosen:
        known = sorted({f"{entry.visit}:{entry.task}" for entry in entries})
        raise BadInputError(f"The manifest has no {selector!r}. It has: {', '.join(known[:20])}.")
    return chosen
