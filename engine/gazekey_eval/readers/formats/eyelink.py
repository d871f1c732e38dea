"""EyeLink ASC, as edf2asc writes it: blocks of samples among messages and events."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from gazekey.recordings.angles import project
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.cells import Cells
from gazekey_eval.readers.header import Header
from gazekey_eval.readers.lines import Lines, read_lines
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.source import Source
from gazekey_eval.readers.table import TableBuilder
from gazekey_eval.readers.trace import Trace, assemble

MAX_BLOCKS = 20_000  # a trial each; the limit bounds the time that a hostile file can take
SIGNATURE = re.compile(r"\*\* (CONVERTED FROM|TYPE: EDF|VERSION: EYELINK)|(MSG|START)\s+\d")
SETTING = r"^(START|END|SAMPLES|PRESCALER|MSG\s+[\d.]+\s+(-?\d+\s+)?(GAZE|DISPLAY)_COORDS)\s"
SAMPLE = r"^\d+(\.\d+)?(\s+-?[\d.]+){3}"
NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?")


def matches(source: Source) -> bool:
    return any(SIGNATURE.match(line) for line in source.head)


def read(source: Source, options: ReadOptions) -> Trace:
    reader = _Reader(source, TableBuilder(source))
    for lines in read_lines(source):
        reader.feed(lines)
    table = reader.builder.build()
    if reader.fastest_hz > 1000:  # whole-millisecond stamps come in pairs
        table["time"][1:][np.diff(table["time"]) == 0] += 0.5
    time = table.pop_seconds("time", 1e3)
    eyes = [eye for eye in ("left", "right") if f"{eye} x" in table.columns]
    gaze = table.pop(*(f"{eye} {axis}" for eye in eyes for axis in "xy"))
    samples = assemble(time, gaze, table.pop(*(f"{eye} pupil" for eye in eyes)))

    size_px = None
    if reader.corners:
        first, last = np.reshape(reader.corners, (2, 2))
        samples.gaze[...] -= first
        samples.gaze[...] *= np.where(last < first, -1, 1)
        size_px = tuple(np.abs(last - first) + 1)
    screen = options.screen.over(Screen.stated(size_px=size_px))
    if screen.size_mm or screen.distance_mm or not screen.size_px or not reader.resolutions:
        return Trace("EyeLink ASC", samples, "px", screen)
    across, down, counts = np.transpose(reader.resolutions)
    per_degree = np.asarray(np.quantile([across, down], 0.5, axis=1, weights=counts, method="inverted_cdf"))
    project(samples.gaze, np.divide(screen.size_px, 2), per_degree * 180 / math.pi)
    return Trace("EyeLink ASC", samples, geometry=f"the tracker's {per_degree[0]:.1f} pixels a degree")


@dataclass
class _Reader:
    source: Source
    builder: TableBuilder
    corners: list[float] = field(default_factory=list)  # left, top, right, bottom
    resolutions: list[tuple[float, float, int]] = field(default_factory=list)  # x, y, samples
    fastest_hz: float = 0
    _announced: list[float] = field(default_factory=list)
    _eyes: list[str] = field(default_factory=list)  # empty outside a block
    _rows_before_block: int = 0
    _seen: Counter[str] = field(default_factory=Counter)

    def feed(self, lines: Lines) -> None:
        initials = lines.initials()
        is_sample = (initials >= ord("0")) & (initials <= ord("9"))
        samples, others = lines.where(is_sample), lines.where(~is_sample)
        start = 0
        for number, text in others.where(others.match(SETTING)):
            self._add(samples.between(start, number))
            self._set(number, text)
            start = number
        self._add(samples.between(start, lines.numbers[-1] + 1))

    def _add(self, lines: Lines) -> None:
        if not len(lines):
            return
        if not self._eyes:
            for number, _ in lines.where(lines.match(SAMPLE)):
                raise self.source.fault(
                    "a sample stands outside START and END, so its eye is unknown.", number
                )
            return
        self.corners = self.corners or self._announced
        number, text = next(iter(lines.between(0, lines.numbers[0] + 1)))
        if self.corners != self._announced:
            raise self.source.fault("the screen's coordinates changed before this block.", number)
        # Velocities, status flags and head position may follow, whatever SAMPLES promised.
        names = ("time", *(f"{eye} {part}" for eye in self._eyes for part in ("x", "y", "pupil")))
        cells = Cells(Header(self.source, 0, "\t" if "\t" in text else " ", names), names, open_ended=True)
        self.builder.add(names, *cells.parse(lines))
        cells.finish()

    def _set(self, number: int, text: str) -> None:
        words = text.split()
        self._seen[words[0]] += 1
        if self._seen[words[0]] > MAX_BLOCKS:
            raise self.source.fault(f"over the limit of {MAX_BLOCKS:,} blocks. Split the file.", number)
        eyes = [eye for eye in ("left", "right") if eye.upper() in words]
        if words[0] == "START":
            self._eyes, self._rows_before_block = eyes, self.builder.rows
        elif words[0] == "SAMPLES":
            if "GAZE" not in words:
                raise self.source.fault("the samples are not GAZE. Convert with edf2asc -sg.", number)
            self._eyes = eyes or self._eyes
            self.fastest_hz = max([self.fastest_hz, *_numbers_after("RATE", text)[:1]])
        elif words[0] == "PRESCALER":
            if words[1:] != ["1"]:
                raise self.source.fault("only PRESCALER 1 can be read.", number)
        elif words[0] == "END":
            resolution, count = _numbers_after("RES", text), self.builder.rows - self._rows_before_block
            if count and len(resolution) == 2 and min(resolution) > 0:
                self.resolutions.append((resolution[0], resolution[1], count))
            self._eyes = []
        elif "GAZE_COORDS" in words or not self._announced:
            corners = _numbers_after("_COORDS", text)
            self._announced = corners if len(corners) == 4 else self._announced


def _numbers_after(word: str, text: str) -> list[float]:
    return [float(number) for number in NUMBER.findall(text.partition(word)[2])]
