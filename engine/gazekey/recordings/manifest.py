"""A manifest lists files by person, visit and task."""

import csv
import io
import unicodedata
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
    lines: dict[Entry, int] = {}
    for line, entry in _entries(_find_header(source)):
        if lines.setdefault(entry, line) != line:
            raise source.fault(f"it repeats line {lines[entry]}.", line)
    if not lines:
        raise source.fault("it lists no files.")
    for column in COLUMNS[:3]:
        _refuse_near_twins(source, lines, column)
    return list(lines)


def select(entries: list[Entry], selector: str) -> list[Entry]:
    """The entries of `VISIT` or `VISIT:TASK`, in any letter case."""
    chosen = [
        entry
        for entry in entries
        if _fold(selector) in (_fold(entry.visit), _fold(f"{entry.visit}:{entry.task}"))
    ]
    if not chosen:
        known = sorted({f"{entry.visit}:{entry.task}" for entry in entries})
        raise BadInputError(f"The manifest has no {selector!r}. It has: {', '.join(known[:20])}.")
    return chosen


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _find_header(source: Source) -> Header:
    headers = list(possible_headers(source))
    best = max(headers, key=lambda header: sum(map(header.has, COLUMNS)), default=None)
    if best is None or not best.first(*COLUMNS):
        raise source.fault(f"a manifest needs the header {','.join(COLUMNS)}.")
    return best


def _refuse_near_twins(source: Source, lines: dict[Entry, int], column: str) -> None:
    """A slip in typing would otherwise split one person, visit or task in two."""
    spellings: dict[str, tuple[str, int]] = {}
    for entry, line in lines.items():
        value = getattr(entry, column)
        first, at = spellings.setdefault(_fold(value).removesuffix(".0").rstrip("."), (value, line))
        selected_together = column != "person" and _fold(value) == _fold(first)
        if value != first and not selected_together:
            raise source.fault(
                f"{column} {value!r} may be the {first!r} of line {at}. Spell them alike.", line
            )


def _entries(header: Header) -> Iterator[tuple[int, Entry]]:
    source = header.source
    indices = [header.index(name) for name in COLUMNS]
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
        if tuple(map(_fold, values)) != COLUMNS:  # joined manifests repeat the header
            yield line, Entry(person, visit, task, source.path.parent / file.replace("\\", "/"))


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
