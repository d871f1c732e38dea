"""BIDS eye tracking: one eye's `_physio.tsv.gz`, which JSON sidecars describe."""

import json
import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from gazekey.recordings.geometry import Screen, Unit
from gazekey_eval.readers.header import Header, split
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.source import Source
from gazekey_eval.readers.table import read_table
from gazekey_eval.readers.trace import Trace, assemble

MAX_SIDECAR_LENGTH = 1_000_000
MAX_METRES = 20
TICKS_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "µs": 1e6, "μs": 1e6, "ns": 1e9}
UNITS: dict[str, Unit] = {
    "pixel": "px",
    "pixels": "px",
    "px": "px",
    "mm": "mm",
    "deg": "deg",
    "degrees": "deg",
}
POINT = ("x_coordinate", "y_coordinate")


def matches(source: Source) -> bool:
    """The table has no header; the standard identifies it by name."""
    return bool(re.search(r"_physio\.tsv(\.gz)?$", source.path.name))


def is_companion(source: Source) -> bool:
    return bool(re.search(r"_physio(\.json|events\.(json|tsv(\.gz)?))$", source.path.name))


def read(source: Source, options: ReadOptions) -> Trace:
    about = _sidecars(source.path, "physio")
    names = about.get("Columns")
    if not isinstance(names, list) or not all(name in names for name in ("timestamp", *POINT)):
        raise source.fault(
            "it needs a _physio.json with timestamp, x_coordinate and y_coordinate in Columns."
        )
    clock, unit = _unit(about, "timestamp"), UNITS.get(_unit(about, "x_coordinate"))
    if not unit:
        raise source.fault(f"its _physio.json must give Units of x_coordinate, one of: {', '.join(UNITS)}.")
    if clock not in TICKS_PER_SECOND:
        raise source.fault("its _physio.json must give Units of timestamp, one of: s, ms, us, ns.")
    pupils = ["pupil_size"] if "pupil_size" in names else []
    columns = tuple(map(str, names))
    titled = tuple(split(source.head[0], "\t")) == columns  # against the standard, but as pandas saves it
    table = read_table(Header(source, int(titled), "\t", columns), ["timestamp", *POINT, *pupils])
    samples = assemble(
        table.pop_seconds("timestamp", TICKS_PER_SECOND[clock]),
        table.pop(*POINT),
        table.pop(*pupils),
        pupil_in_mm=_unit(about, "pupil_size") == "mm",
    )
    shown = _section(_sidecars(source.path, "events"), "StimulusPresentation")
    screen = options.screen.over(_screen(shown))
    origin = shown.get("ScreenOrigin", ["top", "left"])
    if unit != "deg" and origin != ["top", "left"]:
        if origin not in (["bottom", "left"], ["center", "center"]):
            raise source.fault("ScreenOrigin must be top left, bottom left or center center.")
        if not (extent := screen.size_px if unit == "px" else screen.size_mm):
            raise source.fault(f"its ScreenOrigin needs the screen's size. Give --screen-{unit}.")
        samples.gaze[..., 1] *= -1
        samples.gaze[...] += np.multiply(extent, (0, 1) if origin[0] == "bottom" else 0.5)
    return Trace("BIDS", samples, unit, screen)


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
        content = json.loads(source.text(MAX_SIDECAR_LENGTH))
    except (ValueError, RecursionError) as error:
        raise source.fault(f"not valid JSON: {error}.") from error
    if not isinstance(content, dict):
        raise source.fault("not a JSON object.")
    return content


def _section(about: dict[str, Any], name: str) -> dict[str, Any]:
    section = about.get(name)
    return section if isinstance(section, dict) else {}


def _unit(about: dict[str, Any], column: str) -> str:
    return str(_section(about, column).get("Units")).lower()
