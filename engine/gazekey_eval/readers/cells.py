"""Turns lines into numbers: by Arrow where they are regular, else cell by cell, naming any fault."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
import pyarrow.csv  # type: ignore[import-untyped]

from gazekey.common.arrays import Array
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.lines import Lines

MISSING = ("", ".", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None")
PATIENCE = 100_000  # rows read cell by cell before making sure that the file is not oversized anyway
LARGEST = 1e19  # above any clock in nanoseconds, and far below overflow
NUMBER = re.compile(r"[+-]?(?:\d+(?:(?P<mark>[.,])\d*)?|(?P<first>[.,])\d+)(?:[eE][+-]?\d{1,3})?", re.ASCII)
BLANK_OR_COMMENT = r'^(#+\s|[\s\xa0,;|"]*$)'
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<by>[,.'\s])\d{3}(?:(?P=by)\d{3})*(?:(?!(?P=by))[.,]\d+)?")
PERHAPS_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
ONE_TO_A_FILE = "Save each recording in a file of its own."


class Cells:
    """Reads the columns `names`. A cell of a column in `words` becomes its word's position, else NaN.

    The columns `labels` name the recording, so their text may not change.
    """

    def __init__(
        self,
        header: Header,
        names: Sequence[str],
        words: Mapping[str, Sequence[str]] | None = None,
        *,
        labels: Sequence[str] = (),
        missing: Sequence[str] = (),
        open_ended: bool = False,
    ) -> None:
        self._header = header
        self._columns = [(name, header.index(name), (words or {}).get(name)) for name in names]
        self._labels = {header.index(name): "" for name in labels}  # each column's text so far
        self._missing = (*MISSING, *missing)
        self._open_ended = open_ended  # rows may go on past the named columns
        self._needed = max(index for index, name in enumerate(header.names) if name) + 1
        self._mark: str | None = None  # the decimal mark, once a number has shown it
        self._commas_are_decimal = False
        self._slow_rows = 0
        self._doubt: tuple[int, str] | None = None

    def parse(self, lines: Lines) -> tuple[Array, Array]:
        """The numbers of the lines that hold data, and their values as columns x lines."""
        values = self._parse_regular(lines)
        if values is None and (skipped := lines.match(BLANK_OR_COMMENT)).any():
            return self.parse(lines.where(~skipped))
        if values is None:
            if self._slow_rows <= PATIENCE < self._slow_rows + len(lines):
                self._header.source.check_limits()
            self._slow_rows += len(lines)
            values = np.transpose([self._parse_row(number, text) for number, text in lines])
        filled = ~np.isnan(values).all(axis=0)
        return (lines.numbers, values) if filled.all() else (lines.numbers[filled], values[:, filled])

    def finish(self) -> None:
        if self._doubt and not self._commas_are_decimal:
            line, cell = self._doubt
            cause = f"the comma in {cell!r} may mark decimals or thousands. Save it with decimal points."
            raise self._header.source.fault(cause, line)

    def _parse_regular(self, lines: Lines) -> Array | None:
        if not len(lines):
            return np.empty((len(self._columns), 0))
        if self._header.separator == " ":  # Arrow would take padding for empty cells
            return None
        width = len(self._header.names)
        if self._open_ended:
            width = max(width, lines.texts[0].as_py().count(self._header.separator) + 1)
        if lines.content().size < width * len(lines):  # Arrow would pad each empty line to the full width
            return None
        types = {str(index): pa.string() if words else pa.float64() for _, index, words in self._columns}
        types |= {str(index): pa.string() for index in self._labels}
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(lines.content()),
                pyarrow.csv.ReadOptions(use_threads=False, column_names=[str(i) for i in range(width)]),
                pyarrow.csv.ParseOptions(delimiter=self._header.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    column_types=types,
                    include_columns=list(types),
                    null_values=[*self._missing, "   ."],  # EyeLink pads its dots
                    decimal_point="," if self._commas_are_decimal else ".",
                ),
            )
        except pa.ArrowInvalid:
            return None
        if table.num_rows != len(lines):  # a quote was left open
            return None
        for index in self._labels:
            if not all(self._keeps_label(index, text) for text in table[str(index)].unique().to_pylist()):
                return None
        values = np.empty((len(self._columns), len(lines)))
        for row, (_, index, words) in zip(values, self._columns, strict=True):
            column = table[str(index)]
            if words:
                column = pc.index_in(pc.utf8_lower(pc.utf8_trim_whitespace(column)), pa.array(words))
            row[:] = column.to_numpy()
        if (np.abs(values) > LARGEST).any():
            return None
        if not self._commas_are_decimal and self._mark != "." and (np.floor(values) < values).any():
            if self._mark:
                return None
            self._mark = "."
        return values

    def _parse_row(self, line: int, text: str) -> list[float]:
        cells = self._header.split(text)
        surplus = not self._open_ended and any(cells[len(self._header.names) :])
        if surplus or len(cells) < self._needed:
            cause = f"{self._needed} cells are expected, but it has {len(cells)}."
            if text.count('"') % 2:
                cause += " A quote is left open, or a cell holds a line break."
            elif len(cells) == 1 and self._header.separator == "\t":
                cause += " Split them by tabs."
            raise self._header.source.fault(cause, line)
        if tuple(cells) == self._header.names:
            raise self._header.source.fault(f"the header comes again. {ONE_TO_A_FILE}", line)
        for index, first in self._labels.items():
            if not self._keeps_label(index, cells[index]):
                change = f"{self._header.names[index]} changes from {first[:40]!r} to {cells[index][:40]!r}"
                raise self._header.source.fault(
                    f"{change}: it holds several recordings. {ONE_TO_A_FILE}", line
                )
        return [
            _position(cells[index].lower(), words) if words else self._number(line, name, cells[index])
            for name, index, words in self._columns
        ]

    def _keeps_label(self, index: int, text: str) -> bool:
        self._labels[index] = self._labels[index] or text.strip()
        return text.strip().casefold() in ("", self._labels[index].casefold())

    def _number(self, line: int, name: str, cell: str) -> float:
        if cell in self._missing or cell.lower() == "nan":
            return math.nan
        cell = cell.replace("\N{MINUS SIGN}", "-")
        if not NUMBER.fullmatch(cell) and (grouped := GROUPED.fullmatch(cell)):  # 1,037.5 has one reading
            if grouped["by"] in ",.":
                self._note_mark(",.".replace(grouped["by"], ""), line, name, cell)
            cell = cell.replace(grouped["by"], "")
        match = NUMBER.fullmatch(cell)
        if not match or abs(value := float(cell.replace(",", "."))) > LARGEST:
            cause = f"{name} is {cell[:40]!r}. Write a plain number, or leave a missing value empty."
            raise self._header.source.fault(cause, line)
        if mark := match["mark"] or match["first"]:
            self._note_mark(mark, line, name, cell)
        return value

    def _note_mark(self, mark: str, line: int, name: str, cell: str) -> None:
        if self._mark not in (None, mark):
            cause = (
                f"{name} is {cell[:40]!r}, but earlier numbers mark decimals with {self._mark!r}. "
                "Use one decimal mark and no thousands separator."
            )
            raise self._header.source.fault(cause, line)
        self._mark = mark
        if mark == "," and PERHAPS_THOUSANDS.fullmatch(cell):
            self._doubt = self._doubt or (line, cell)
        elif mark == ",":
            self._commas_are_decimal = True


def _position(word: str, words: Sequence[str]) -> float:
    return words.index(word) if word in words else math.nan
