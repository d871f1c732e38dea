"""Finds the row that names a table's columns."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from gazekey_eval.readers.source import Source

SEPARATORS = ",\t;|"


def key(name: str) -> str:
    """A column's name without what retyping changes: case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold()) or name.strip()


def split(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


@dataclass(frozen=True)
class Header:
    source: Source
    line: int  # 0 where the names come from elsewhere
    separator: str
    names: tuple[str, ...]

    @cached_property
    def _keys(self) -> list[str]:
        return [key(name) for name in self.names]

    def has(self, *names: str) -> bool:
        return all(key(name) in self._keys for name in names)

    def first(self, *spellings: str) -> str | None:
        return next((name for name in spellings if self.has(name)), None)

    def each(self, patterns: Iterable[str], parts: Sequence[str]) -> list[str]:
        """The columns of the first pattern that exists for every part, or none."""
        spellings = ([pattern.format(part) for part in parts] for pattern in patterns)
        return next((names for names in spellings if self.has(*names)), [])

    def present(self, pattern: str, parts: Iterable[str]) -> list[str]:
        """The parts, such as eyes, that have a column."""
        return [part for part in parts if self.has(pattern.format(part))]

    def first_value(self, name: str) -> str:
        """For a column that repeats a setting in every row."""
        rows = map(self.split, self.source.head[self.line :] if self.has(name) else [])
        return next((row[self.index(name)] for row in rows if len(row) > self.index(name) and any(row)), "")

    def setting(self, label: str) -> list[str]:
        """The numbers after `label` in the lines that a vendor writes around the header."""
        for line in self.source.head:
            name, _, value = line.partition(":")
            if key(name) == key(label):
                return re.findall(r"\d+(?:\.\d+)?", value)
        return []

    def index(self, name: str) -> int:
        count = self._keys.count(key(name))
        if count != 1:
            cause = f"{count} columns are named {name!r}." if count else f"there is no column {name!r}."
            raise self.source.fault(cause, self.line or None)
        return self._keys.index(key(name))

    def split(self, line: str) -> list[str]:
        return split(line, self.separator)


def possible_headers(source: Source) -> Iterator[Header]:
    """Each early line that has words in it, cut at each separator that it holds."""
    for number, line in enumerate(source.head, 1):
        if re.search(r"[^\W\d]", line):
            for separator in SEPARATORS:
                if separator in line:
                    yield Header(source, number, separator, tuple(split(line, separator)))
