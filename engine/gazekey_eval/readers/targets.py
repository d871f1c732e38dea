"""A table of stills, each of somebody looking at a known place on the screen."""

import math
from dataclasses import dataclass
from pathlib import Path

from gazekey.common.stimulus import Area, Dot
from gazekey_eval.readers.listing import Listing, fold

NAMES, NUMBERS = ("person", "visit"), ("order", "target_x", "target_y", "width_mm", "height_mm")
RANGES = {"target_x": (0, 1), "target_y": (0, 1), "width_mm": (20, 2000), "height_mm": (20, 2000)}
MAX_STILLS = 50_000
MIN_PLACES = 8  # fewer could not be calibrated


@dataclass(frozen=True)
class Still:
    file: Path
    dot: Dot


@dataclass(frozen=True)
class StillVisit:
    person: str
    name: str
    area: Area
    stills: list[Still]  # in the order taken


def read_targets(path: Path) -> list[StillVisit]:
    """Targets are fractions of the area, with right and down positive. Files are relative to the table."""
    listing = Listing(path, (*NAMES, "file", *NUMBERS), most_rows=MAX_STILLS)
    visits: dict[tuple[str, str], tuple[Area, dict[float, Still]]] = {}
    spellings: dict[str, str] = {}
    for line, row in listing.rows(names=NAMES):
        order, x, y, width, height = (_number(listing, row, name, line) for name in NUMBERS)
        names = row["person"], spellings.setdefault(fold(row["visit"]), row["visit"])
        area, stills = visits.setdefault(names, (Area(width, height), {}))
        if area != (width, height):
            raise listing.source.fault("the screen's size changes within a visit.", line)
        if order in stills:
            raise listing.source.fault(f"order {order:g} comes twice in this visit.", line)
        stills[order] = Still(listing.locate(row["file"]), Dot(2 * x - 1, 1 - 2 * y))
    for (person, visit), (_, stills) in visits.items():
        places = {still.dot for still in stills.values()}
        if len(places) < MIN_PLACES or min(len(set(axis)) for axis in zip(*places, strict=True)) < 2:
            raise listing.source.fault(
                f"visit {visit} of {person} needs {MIN_PLACES} places or more, and not all in one line."
            )
    return [
        StillVisit(*names, area, [stills[order] for order in sorted(stills)])
        for names, (area, stills) in visits.items()
    ]


def _number(listing: Listing, row: dict[str, str], name: str, line: int) -> float:
    """No value here reaches a thousand with decimals, so a comma can only be a decimal one."""
    low, high = RANGES.get(name, (0, MAX_STILLS))
    try:
        value = float(row[name].replace(",", "."))
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise listing.source.fault(f"{name} must be a number from {low} to {high}, not {row[name]!r}.", line)
    return value
