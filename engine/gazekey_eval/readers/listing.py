"""A table that people write by hand to list files. Every cell is text, so 001 and 1 are two people."""

import csv
import io
import os
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from gazekey_eval.readers.header import possible_headers
from gazekey_eval.readers.source import Source

MAX_LENGTH = 20_000_000  # characters


def fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


class Listing:
    def __init__(self, path: Path, columns: Sequence[str], *, most_rows: int, kind: str = "it") -> None:
        self.source = Source(Path(path), undecodable="strict")
        self._columns, self._most_rows = columns, most_rows
        headers = possible_headers(self.source)
        best = max(headers, key=lambda header: sum(map(header.has, columns)), default=None)
        if best is None or not best.first(*columns):
            raise self.source.fault(f"{kind} needs the header {','.join(columns)}.")
        self._header = best

    def rows(
        self, *, names: Sequence[str], optional: Collection[str] = ()
    ) -> list[tuple[int, dict[str, str]]]:
        """Each with its line. The columns `names` hold names that must be spelled alike throughout."""
        rows, lines = [], dict[tuple[str, ...], int]()
        for line, row in self._checked_rows(optional):
            row |= {column: unicodedata.normalize("NFC", row[column]) for column in names}
            if (first := lines.setdefault(tuple(row.values()), line)) != line:
                raise self.source.fault(f"it repeats line {first}.", line)
            rows.append((line, row))
            if len(rows) > self._most_rows:
                raise self.source.fault(f"over the limit of {self._most_rows:,} rows.", line)
        if not rows:
            raise self.source.fault("it lists no files.")
        for column in names:
            self._refuse_near_twins(rows, column)
        return rows

    def locate(self, name: str) -> Path:
        """An accent is stored in one of two forms, and as UTF-8 even under a locale that cannot spell it."""
        folder, name = self.source.path.parent, name.replace("\\", "/")
        if name.isascii():
            return folder / name
        forms = [unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name), name]
        paths = [folder / os.fsdecode(form.encode()) for form in forms]
        return next(filter(os.path.exists, [folder / name, *paths]), paths[0])

    def _refuse_near_twins(self, rows: list[tuple[int, dict[str, str]]], column: str) -> None:
        """A slip in typing would otherwise split one person, visit or task in two."""
        spellings: dict[str, tuple[str, int]] = {}
        for line, row in rows:
            value = row[column]
            first, at = spellings.setdefault(fold(value).removesuffix(".0").rstrip("."), (value, line))
            selected_together = column != "person" and fold(value) == fold(first)
            if value != first and not selected_together:
                raise self.source.fault(
                    f"{column} {value!r} may be the {first!r} of line {at}. Spell them alike.", line
                )

    def _checked_rows(self, optional: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
        width, fault = len(self._header.names), self.source.fault
        indices = {name: self._header.index(name) for name in self._columns}
        for line, cells in self._cells():
            if not any(cells) or (cells[0].startswith("#") and not any(cells[1:])):
                continue
            if len(cells) <= max(indices.values()) or any(cells[width:]):
                raise fault(f"{width} cells are expected, but it has {len(cells)}.", line)
            row = {name: cells[index] for name, index in indices.items()}
            for name, value in row.items():
                if not value and name not in optional:
                    raise fault(f"{name} is empty.", line)
                if "\n" in value or "\0" in value:
                    raise fault(f"{name} holds a line break or a control character.", line)
            if any(fold(value) != name for name, value in row.items()):  # joined files repeat the header
                yield line, row

    def _cells(self) -> Iterator[tuple[int, list[str]]]:
        header = self._header
        text = io.StringIO(self.source.text(MAX_LENGTH))
        for _ in range(header.line):
            text.readline()
        reader = csv.reader(text, delimiter=header.separator, skipinitialspace=True)
        line = header.line + 1
        try:
            for cells in reader:
                yield line, [cell.strip() for cell in cells]
                line = header.line + reader.line_num + 1
        except csv.Error as error:
            raise self.source.fault(f"a quote is left open ({error}).", line) from error
