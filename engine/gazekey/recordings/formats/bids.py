"""BIDS eye tracking: one eye's `_physio.tsv.gz`, which JSON sidecars describe."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from gazekey.recordings.geometry import Screen, Unit
from gazekey.recordings.header import Header
from gazekey.recordings.source import Source
from gazekey.recordings.table import read_table
from gazekey.recordings.trace import Trace, assemble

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


def read(source: Source) -> Trace:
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
    table = read_table(Header(source, 0, "\t", tuple(map(str, names))), ["timestamp", *POINT, *pupils])
    samples = assemble(
        table.pop_seconds("timestamp", TICKS_PER_SECOND[clock]),
        table.pop(*POINT),
        table.pop(*pupils),
        pupil_in_mm=_unit(about, "pupil_size") == "mm",
    )
    shown = _section(_sidecars(source.path, "events"), "StimulusPresentation")
    in_metres = Screen.stated(
        shown.get("ScreenSize"), shown.get("ScreenResolution"), shown.get("ScreenDistance")
    )
    if max(*(in_metres.size_mm or (0,)), in_metres.distance_mm or 0) > MAX_METRES:
        in_metres = Screen(size_px=in_metres.size_px)  # in some other unit, so the user must say
    screen = Screen(
        in_metres.size_mm and (1000 * in_metres.size_mm[0], 1000 * in_metres.size_mm[1]),
        in_metres.size_px,
        in_metres.distance_mm and 1000 * in_metres.distance_mm,
    )
    origin = shown.get("ScreenOrigin", ["top", "left"])
    if unit != "deg" and origin != ["top", "left"]:
        extent = screen.size_px if unit == "px" else screen.size_mm
        if not extent or origin not in (["bottom", "left"], ["center", "center"]):
            raise source.fault(
                "ScreenOrigin must be top left, or bottom left or center with the screen's size."
            )
        samples.gaze[..., 1] *= -1
        samples.gaze[...] += np.multiply(extent, (0, 1) if origin[0] == "bottom" else 0.5)
    return Trace("BIDS", samples, unit, screen)


def _sidecars(path: Path, suffix: str) -> dict[str, Any]:
    """Sidecars apply from the data set's root down, wherever their name is part of the file's."""
    folders = list(path.absolute().parents)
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
