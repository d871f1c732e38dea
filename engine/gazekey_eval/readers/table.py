"""Columns of numbers that remember the line each row came from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gazekey.common.arrays import Array
from gazekey_eval.readers.cells import ONE_TO_A_FILE, Cells
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.lines import read_lines
from gazekey_eval.readers.source import Source

MAX_NUMBERS = 90_000_000  # 720 MB; an hour at 2000 Hz with every plain column is 79 million
# Vendors' columns that say whose recording a row is from. The clock alone may run on across recordings.
LABELS = ("Participant name", "Participant", "Recording name", "recording id", "RECORDING_SESSION_LABEL")
RESTART = f"Rows are out of order, or another recording or trial starts here. {ONE_TO_A_FILE}"
FALSE = ("0", "0.0", "0,0", "false")


@dataclass
class Table:
    source: Source
    lines: Array
    columns: dict[str, Array]

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def keep(self, rows: Array) -> None:
        self.lines = self.lines[rows]
        for name, column in self.columns.items():
            self.columns[name] = column[rows]
        if not len(self.lines):
            raise self.source.fault("it holds no samples.")

    def pop(self, *names: str) -> Array:
        """Moves columns out, as rows x names, so that a long recording is never held twice."""
        block = np.empty((len(self.lines), len(names)))
        for index, name in enumerate(names):
            block[:, index] = self.columns.pop(name)
        return block

    def any_of(self, *names: str) -> Array:
        """The rows in which one of these columns has a value."""
        return np.asarray(np.any([~np.isnan(self[name]) for name in names], axis=0))

    def blank(self, rows: Array, *names: str) -> None:
        for name in names:
            self[name][rows] = np.nan

    def refuse(self, name: str, wrong: Array, why: str) -> None:
        if wrong.any():
            row = int(wrong.argmax())
            value = "missing" if np.isnan(self[name][row]) else f"{self[name][row]:.15g}"
            raise self.source.fault(f"{name} is {value}, {why}", int(self.lines[row]))

    def refuse_thousands_points(self, *pixels: str) -> None:
        """Among whole pixels in the hundreds, 1.037 is a spreadsheet's way to write 1037."""
        odd, large = {}, False
        for name in pixels:
            size = np.abs(self[name])
            odd[name] = np.floor(size) < size
            large |= bool((size >= 100).any())
            if (odd[name] & ((size < 1) | (size >= 10))).any():
                return
        for name in pixels if large else ():
            self.refuse(name, odd[name], "whose point may mark thousands. Save it without separators.")

    def pop_seconds(self, name: str, per_second: float, *, from_zero: bool = True) -> Array:
        time = self[name]
        self.refuse(name, np.isnan(time), "but every sample needs a time.")
        seconds = (time - (time[0] if from_zero else 0)) / per_second
        stalled = np.concatenate([[False], np.diff(seconds) < 1e-9])
        row = stalled.argmax()
        advice = RESTART if time[row] < time[row - 1] else "Time must increase."
        self.refuse(name, stalled, f"not later than the sample before. {advice}")
        leaps = len(time) > 3 and time[-1] - time[-2] > time[-2] - time[0]  # 0, 1, 2, 3 is no total
        if leaps and np.isclose(time[-1], time[:-1].sum(), rtol=1e-6, atol=0):
            raise self.source.fault("this row totals those above it. Delete it.", int(self.lines[-1]))
        del self.columns[name]
        return np.asarray(seconds)


class TableBuilder:
    """Grows each column in place, where joining pieces at the end would double the memory."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._lines = bytearray()
        self._columns: dict[str, bytearray] = {}
        self.rows = 0

    def add(self, names: Sequence[str], lines: Array, values: Array) -> None:
        """A column is NaN wherever it was not given."""
        if (self.rows + len(lines)) * len({*self._columns, *names}) > MAX_NUMBERS:
            raise self._source.fault(f"over the limit of {MAX_NUMBERS:,} numbers. Split the file.")
        given = dict(zip(names, values, strict=True))
        for name in given.keys() - self._columns.keys():
            self._columns[name] = bytearray(_missing(self.rows))
        for name, column in self._columns.items():
            column += given[name].tobytes() if name in given else _missing(len(lines))
        self._lines += lines.tobytes()
        self.rows += len(lines)

    def build(self) -> Table:
        if not self.rows:
            raise self._source.fault("it holds no samples.")
        columns = {name: np.frombuffer(self._columns.pop(name)) for name in list(self._columns)}
        return Table(self._source, np.frombuffer(self._lines, np.int32), columns)


def read_table(
    header: Header,
    names: Iterable[str],
    *,
    words: Mapping[str, Sequence[str]] | None = None,
    flags: Iterable[str] = (),
    missing: Sequence[str] = (),
    skip: str | None = None,
) -> Table:
    """The rows below the header, less lines that match `skip`. A column in `flags` is 0 where false."""
    flags = list(flags)
    words = {**(words or {}), **dict.fromkeys(flags, FALSE)}
    wanted = list(dict.fromkeys([*names, *words]))
    labels = [name for name in LABELS if header.has(name)]
    cells = Cells(header, wanted, words, labels=labels, missing=missing)
    builder = TableBuilder(header.source)
    for block in read_lines(header.source, after=header.line):
        lines = block.where(~block.match(skip)) if skip else block
        builder.add(wanted, *cells.parse(lines))
    cells.finish()
    table = builder.build()
    for name in flags:
        table.columns[name] = np.isnan(table[name])
    return table


def _missing(count: int) -> bytes:
    return np.float64("nan").tobytes() * count
