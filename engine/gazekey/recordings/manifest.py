"""A manifest lists files by person, visit and task."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gazekey.errors import BadInputError
from gazekey.recordings.header import Header, possible_headers
from gazekey.recordings.source import Source

COLUMNS = ("person", "visit", "task", "file")
MAX_LENGTH = 20_000_000  # characters: some 200,000 rows


@dataclass(frozen=True)
class Entry:
    person: str
    visit: str
    task: str
    file: Path


def read_manifest(path: Path) -> list[Entry]:
    """Every cell is text, so 001 and 1 are two people. Files are relative to the manifest."""
    source = Source(Path(path), undecodable="strict")
    header = _find_header(source)
    indices = [header.index(name) for name in COLUMNS]
    entries: dict[Entry, int] = {}
    for line, cells in _rows(header):
        if not any(cells) or (cells[0].startswith("#") and not any(cells[1:])):
            continue
        if len(cells) <= max(indices) or any(cells[len(header.names) :]):
            raise source.fault(f"{len(header.names)} cells are expected, but it has {len(cells)}.", line)
        person, visit, task, file = values = [cells[index] for index in indices]
        for name, value in zip(COLUMNS, values, strict=True):
            if not value and name != "task":
                raise source.fault(f"{name} is empty.", line)
            if "\n" in value or "\0" in value:
                raise source.fault(f"{name} holds a line break or a control character.", line)
        if person.casefold() == "person" and file.casefold() == "file":  # two manifests, joined
            continue
        entry = Entry(person, visit, task, source.path.parent / file.replace("\\", "/"))
        if entry in entries:
            raise source.fault(f"it repeats line {entries[entry]}.", line)
        entries[entry] = line
    if not entries:
        raise source.fault("it lists no files.")
    return list(entries)


def select(entries: list[Entry], selector: str) -> list[Entry]:
    """The entries of `VISIT` or `VISIT:TASK`, in any letter case."""
    chosen = [
        entry
        for entry in entries
        if selector.casefold() in (entry.visit.casefold(), f"{entry.visit}:{entry.task}".casefold())
    ]
    if not chosen:
        known = sorted({f"{entry.visit}:{entry.task}" for entry in entries})
        raise BadInputError(f"The manifest has no {selector!r}. It has: {', '.join(known[:20])}.")
    return chosen


def _find_header(source: Source) -> Header:
    headers = list(possible_headers(source))
    best = max(headers, key=lambda header: sum(map(header.has, COLUMNS)), default=None)
    if best is None or not best.first(*COLUMNS):
        raise source.fault(f"a manifest needs the header {','.join(COLUMNS)}.")
    return best


def _rows(header: Header) -> Iterator[tuple[int, list[str]]]:
    text = io.StringIO(header.source.text(MAX_LENGTH))
    for _ in range(header.line):
        text.readline()
    reader = csv.reader(text, delimiter=header.separator, skipinitialspace=True)
    line = header.line + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise header.source.fault(f"a quote is left open ({error}).", line) from error
