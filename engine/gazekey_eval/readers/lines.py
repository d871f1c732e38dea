"""Runs of lines that keep their numbers while they are filtered and cut."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from gazekey.common.arrays import Array
from gazekey_eval.readers.source import Source


@dataclass(frozen=True)
class Lines:
    numbers: Array
    texts: pa.StringArray  # each with its newline

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return zip(self.numbers.tolist(), self.texts.to_pylist(), strict=True)

    def where(self, kept: Array) -> "Lines":
        return self if kept.all() else Lines(self.numbers[kept], self.texts.filter(kept))

    def between(self, first: int, end: int) -> "Lines":
        """The lines numbered from `first` to just before `end`."""
        start, stop = np.searchsorted(self.numbers, [first, end])
        return Lines(self.numbers[start:stop], self.texts[start:stop])

    def match(self, pattern: str) -> Array:
        return np.asarray(pc.match_substring_regex(self.texts, pattern))

    def initials(self) -> Array:
        """The first byte of each line."""
        return np.asarray(np.frombuffer(self.texts.buffers()[2], np.uint8)[self._bounds()[:-1]])

    def content(self) -> pa.Buffer:
        bounds = self._bounds()
        return self.texts.buffers()[2][int(bounds[0]) : int(bounds[-1])]

    def _bounds(self) -> Array:
        return np.frombuffer(self.texts.buffers()[1], np.int32)[self.texts.offset :][: len(self) + 1]


def read_lines(source: Source, after: int = 0) -> Iterator[Lines]:
    for first, text in source.blocks():
        content = text.encode()
        ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n")) + 1
        offsets = np.concatenate([[0], ends]).astype(np.int32)
        texts = pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(content))
        end = first + len(ends)
        yield Lines(np.arange(first, end, dtype=np.int32), texts).between(after + 1, end)
