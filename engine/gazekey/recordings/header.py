"""Finds the row that names a table's columns."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from gazekey.recordings.source import Source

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

    def starting(self, prefix: str) -> str | None:
        """The first name with this beginning, for vendors who append a unit or a date."""
        found = (name for name in self.names if key(name).startswith(key(prefix)))
        return next(found, None)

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
