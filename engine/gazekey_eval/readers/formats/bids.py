"""BIDS eye tracking: one eye's `_physio.tsv.gz`, which JSON sidecars describe."""

import json
import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from gazekey.common.arrays import Array
from gazekey.recordings.geometry import Screen, Unit
from gazekey_eval.readers.formats.eyelink import part_paired_stamps
from gazekey_eval.readers.header import Header, split
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.source import Source
from gazekey_eval.readers.table import Table, read_table
from gazekey_eval.readers.trace import Trace, assemble

MAX_SIDECAR_LENGTH = 1_000_000
MAX_METRES = 20
TIMES = ("timestamp", "eye_timestamp")  # the second is from drafts of the standard
POINT = ("x_coordinate", "y_coordinate")
SPELLINGS = {
    "s": "s|sec|seconds?",
    "ms": "ms|msec|milliseconds?",
    "us": "[uμ]s|microseconds?",
    "ns": "ns|nanoseconds?",
    "px": "px|pix|pixels?",
    "deg": "°|deg|degrees?|dva",
    "mm": "mm|millimet(er|re)s?",
    "cm": "cm|centimet(er|re)s?",
    "m": "m|met(er|re)s?",
}
TICKS_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
UNITS: dict[str, tuple[Unit, float]] = {
    "px": ("px", 1),
    "deg": ("deg", 1),
    "mm": ("mm", 1),
    "cm": ("mm", 10),
    "m": ("mm", 1000),
}
# Where each origin lies, in screens from the top left corner. From all others y points up.
ORIGINS = {"top left": (0, 0), "bottom left": (0, 1), "center center": (0.5, 0.5), "center": (0.5, 0.5)}


def matches(source: Source) -> bool:
    """The table has no header; the standard identifies it by name."""
    return bool(re.search(r"_physio\.tsv(\.gz)?$", source.path.name))


def is_companion(source: Source) -> bool:
    return bool(re.search(r"_physio(\.json|events\.(json|tsv(\.gz)?))$", source.path.name))


def read(source: Source, options: ReadOptions) -> Trace:
    about = _sidecars(source.path, "physio")
    names = about.get("Columns")
    if not isinstance(names, list) or not all(name in names for name in POINT):
        raise source.fault("it needs a _physio.json with x_coordinate and y_coordinate in Columns.")
    stated = _unit(about, "x_coordinate") or _spell(about.get("SampleCoordinateUnits"))
    if stated not in UNITS:
        raise source.fault(f"its _physio.json must give Units of x_coordinate, one of: {', '.join(UNITS)}.")
    unit, scale = UNITS[stated]
    if unit != "deg" and about.get("SampleCoordinateSystem") in ("eye-in-head", "gaze-in-world"):
        raise source.fault("its SampleCoordinateSystem is not gaze-on-screen, so it must be in degrees.")
    clock = next((name for name in TIMES if name in names), TIMES[0])
    pupils = ["pupil_size"] if "pupil_size" in names else []
    columns = tuple(map(str, names))
    titled = tuple(split(source.head[0], "\t")) == columns  # against the standard, but as pandas saves it
    table = read_table(Header(source, int(titled), "\t", columns), [clock, *POINT, *pupils])
    time = _seconds(table, clock, about)
    in_mm = _unit(about, "pupil_size") == "mm"
    samples = assemble(time, table.pop(*POINT), table.pop(*pupils), pupil_in_mm=in_mm)
    samples.gaze[...] *= scale

    shown = _section(_sidecars(source.path, "events"), "StimulusPresentation")
    shown = _section(about, "StimulusPresentation") | shown
    screen = options.screen.over(_screen(shown))
    origin = _origin(shown.get("ScreenOrigin") or about.get("EnvironmentCoordinates"))
    if unit != "deg" and origin != "top left":
        if origin not in ORIGINS:
            raise source.fault("ScreenOrigin must be top left, bottom left or center center.")
        if not (extent := screen.size_px if unit == "px" else screen.size_mm):
            raise source.fault(f"its ScreenOrigin needs the screen's size. Give --screen-{unit}.")
        samples.gaze[..., 1] *= -1
        samples.gaze[...] += np.multiply(extent, ORIGINS[origin])
    return Trace("BIDS", samples, unit, screen)


def _seconds(table: Table, clock: str, about: dict[str, Any]) -> Array:
    rate = about.get("SamplingFrequency")
    rate_hz = float(rate) if isinstance(rate, int | float) and 0 < rate < 1e6 else None
    ticks = TICKS_PER_SECOND.get(_unit(about, clock))
    steps = np.diff(table[clock])
    if rate_hz and (steps > 0).any():  # the units lie 1000 times apart, so one at most fits
        measured = np.median(steps[steps > 0]) * rate_hz
        fitting = next((each for each in TICKS_PER_SECOND.values() if 0.4 < measured / each < 2.5), None)
        if ticks and fitting and ticks != fitting:
            raise table.source.fault("by its SamplingFrequency, timestamp is not in the Units stated for it.")
        ticks = ticks or fitting
    if not ticks:
        raise table.source.fault("its _physio.json must give Units of timestamp, one of: s, ms, us, ns.")
    part_paired_stamps(table[clock], rate_hz, ticks)
    return table.pop_seconds(clock, ticks)


def _origin(stated: object) -> str:
    words = re.findall(r"[a-z]+", str(stated).lower().replace("centre", "center"))
    if words in ([], ["none"], ["n", "a"], ["none"] * 2, ["n", "a"] * 2):
        return "top left"
    return " ".join(sorted(words, key=lambda word: word == "left"))


def _screen(shown: dict[str, Any]) -> Screen:
    stated = Screen.stated(
        shown.get("ScreenSize"), shown.get("ScreenResolution"), shown.get("ScreenDistance")
    )
    size, distance = stated.size_mm, stated.distance_mm  # in metres so far
    if max(*(size or (0,)), distance or 0) > MAX_METRES:  # in some other unit, so the user must say
        return Screen(size_px=stated.size_px)
    return Screen(size and (1000 * size[0], 1000 * size[1]), stated.size_px, distance and 1000 * distance)


def _sidecars(path: Path, suffix: str) -> dict[str, Any]:
    """Sidecars apply from the data set's root down, wherever their name is part of the file's."""
    folders = list(Path(os.path.abspath(path)).parents)  # noqa: PTH100 - resolve() would follow git-annex's links
    roots = [depth for depth, folder in enumerate(folders) if (folder / "dataset_description.json").is_file()]
    entities = set(path.name.split("_")[:-1])
    merged: dict[str, Any] = {}
    for folder in reversed(folders[: min(roots, default=0) + 1]):
        for sidecar in sorted(folder.glob(f"*{suffix}.json"), key=lambda file: len(file.name)):
            *named, kind = sidecar.stem.split("_")
            if kind == suffix and set(named) <= entities:
                merged |= _read_json(Source(sidecar))
    return merged


def _read_json(source: Source) -> dict[str, Any]:
    try:
        content = json.loads(source.text(MAX_SIDECAR_LENGTH), object_hook=_without_nulls)
    except (ValueError, RecursionError) as error:
        raise source.fault(f"not valid JSON: {error}.") from error
    if not isinstance(content, dict):
        raise source.fault("not a JSON object.")
    return content


def _without_nulls(section: dict[str, Any]) -> dict[str, Any]:
    """Converters write null for what their user left out."""
    return {name: value for name, value in section.items() if value is not None}


def _section(about: dict[str, Any], name: str) -> dict[str, Any]:
    section = about.get(name)
    return section if isinstance(section, dict) else {}


def _unit(about: dict[str, Any], column: str) -> str:
    return _spell(_section(about, column).get("Units"))


def _spell(unit: object) -> str:
    """A unit's short name, or nothing if it is unknown."""
    text = str(unit).strip().casefold()
    return next((name for name, pattern in SPELLINGS.items() if re.fullmatch(pattern, text)), "")
