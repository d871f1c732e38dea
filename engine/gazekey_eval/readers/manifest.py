"""A manifest lists files by person, visit and task."""

import csv
import io
import os
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gazekey.common.errors import BadInputError
from gazekey.common.inputs import require_regular
from gazekey_eval.readers.header import Header, possible_headers
from gazekey_eval.readers.source import Source

COLUMNS = ("person", "visit", "task", "file")
MAX_LENGTH = 20_000_000  # characters
MAX_ROWS = 300_000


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
        if len(lines) > MAX_ROWS:
            raise source.fault(f"over the limit of {MAX_ROWS:,} rows.", line)
    if not lines:
        raise source.fault("it lists no files.")
    for column in COLUMNS[:3]:
        _refuse_near_twins(source, lines, column)
    return list(lines)


def select(entries: list[Entry], selector: str) -> list[Entry]:
    """The entries of `VISIT` or `VISIT:TASK`, in any letter case."""
    # Under an ASCII locale an accent arrives as escaped bytes.
    wanted = _fold(selector.encode(errors="surrogateescape").decode(errors="replace"))
    chosen = [each for each in entries if wanted in (_fold(each.visit), _fold(f"{each.visit}:{each.task}"))]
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
        *names, file = values = [cells[index] for index in indices]
        for name, value in zip(COLUMNS, values, strict=True):
            if not value and name != "task":
                raise source.fault(f"{name} is empty.", line)
            if "\n" in value or "\0" in value:
                raise source.fault(f"{name} holds a line break or a control character.", line)
        if tuple(map(_fold, values)) != COLUMNS:  # joined manifests repeat the header
            person, visit, task = (unicodedata.normalize("NFC", name) for name in names)
            yield line, Entry(person, visit, task, _locate(source.path.parent, file))


def _locate(folder: Path, name: str) -> Path:
    """An accent is stored in one of two forms, and as UTF-8 even under a locale that cannot spell it."""
    name = name.replace("\\", "/")
    if name.isascii():
        return folder / name
    forms = [unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name), name]
    paths = [folder / os.fsdecode(form.encode()) for form in forms]
    return next(filter(os.path.exists, [folder / name, *paths]), paths[0])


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
