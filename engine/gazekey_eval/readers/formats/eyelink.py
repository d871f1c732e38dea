"""EyeLink ASC, as edf2asc writes it: blocks of samples among messages and events."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from gazekey.common.arrays import Array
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
SIGNATURE = re.compile(r"\*\* (CONVERTED FROM|TYPE: EDF|VERSION: EYELINK)|(MSG|START)\s+[\d.]+\s")
SETTING = r"^(START|END|SAMPLES|PRESCALER|MSG\s+[\d.]+\s+(-?\d+\s+)?(GAZE|DISPLAY)_COORDS)\s"
SAMPLE = r"^\d+(\.\d+)?(\s+-?[\d.]+){3}"
# A sample's status has three characters for one eye, and five for two.
FLAGGED_SAMPLE = re.compile(r"\d+(\.\d+)?(\s+(-?\d+\.\d+|\.)){3,}\s+(?P<status>[.ICR]{3}|[.ICR]{5})(\s|$)")
AGAIN = "Convert it again with edf2asc, without"
NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?")


def matches(source: Source) -> bool:
    return any(map(SIGNATURE.match, source.head)) or bool(FLAGGED_SAMPLE.match(source.head[0]))


def read(source: Source, options: ReadOptions) -> Trace:
    reader = _Reader(source, TableBuilder(source))
    for lines in read_lines(source):
        reader.feed(lines)
    if not reader.builder.rows:
        raise source.fault(f"it holds no samples. {AGAIN} -e or -ns.")
    table = reader.builder.build()
    part_paired_stamps(table["time"], reader.fastest_hz)
    time = table.pop_seconds("time", 1e3)
    eyes = [eye for eye in ("left", "right") if f"{eye} x" in table.columns]
    for eye in eyes:
        if (table[f"{eye} pupil"] > 0).any():  # edf2asc -miss writes any number for a lost eye's gaze
            table.blank(table[f"{eye} pupil"] == 0, f"{eye} x")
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


def part_paired_stamps(time: Array, rate_hz: float | None, ticks_per_second: float = 1e3) -> None:
    """At 2000 Hz two samples share each whole millisecond. Moves the second to its own time, in place."""
    repeats = np.diff(time) == 0
    in_pairs = rate_hz > 1000 if rate_hz else 3 * repeats.sum() > len(time) > 3
    if in_pairs:
        time[1:][repeats] += ticks_per_second / 2000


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
        number, text = next(iter(lines.between(0, lines.numbers[0] + 1)))
        if not (self._eyes or self._seen["START"]) and (sample := FLAGGED_SAMPLE.match(text)):  # edf2asc -s
            self._eyes = ["left"] if len(sample["status"]) == 3 else ["left", "right"]
        if not self._eyes:
            for number, _ in lines.where(lines.match(SAMPLE)):
                cause = f"a sample stands outside START and END, so its eye is unknown. {AGAIN} -s or -nse."
                raise self.source.fault(cause, number)
            return
        self.corners = self.corners or self._announced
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
