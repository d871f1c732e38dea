"""The plain form, and any other CSV whose columns the user maps onto it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar, get_args

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.recordings.geometry import Unit
from gazekey_eval.readers.header import Header, key
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.table import Table, read_table
from gazekey_eval.readers.trace import Trace, assemble

Word = TypeVar("Word", bound=str)

EYES = ("left", "right")
TIMES = {"time_s": 1.0, "time_ms": 1e3, "time_us": 1e6, "time_ns": 1e9}
POSITIONS: dict[str, Unit] = {
    f"{thing}_{axis}_{unit}": unit for thing in (*EYES, "target") for axis in "xy" for unit in get_args(Unit)
}
PUPILS = {f"{eye}_pupil{suffix}": suffix for eye in EYES for suffix in ("_mm", "")}
LIGHT = ("screen_brightness", "ambient_lux")
FIELDS = (*TIMES, *POSITIONS, *PUPILS, *LIGHT)


def matches(header: Header) -> bool:
    found = [field for field in FIELDS if header.has(field)]
    return "time_s" in found or len(found) > 1


def read(header: Header, options: ReadOptions) -> Trace:
    columns = _find_columns(header, options.columns)
    clock = _sole(header, "time columns", (field for field in columns if field in TIMES))
    unit = _sole(header, "units of position", (POSITIONS[f] for f in columns if f in POSITIONS)) or "deg"
    suffix = _sole(header, "pupil units", (f"pupil{PUPILS[f]}" for f in columns if f in PUPILS))
    eyes = [eye for eye in EYES if any(field.startswith(eye) for field in columns)]
    if not clock or not eyes:
        wanted = "an eye, such as left_x_deg" if clock else "time_s"
        raise header.source.fault(f"there is no column for {wanted}. Name one with --column.", header.line)
    for field in columns.keys() & POSITIONS.keys():
        thing, axis, _ = field.split("_")
        if (partner := f"{thing}_{'y' if axis == 'x' else 'x'}_{unit}") not in columns:
            raise header.source.fault(f"there is a column {field} but no {partner}.", header.line)

    table = read_table(header, columns.values())
    table.columns = {field: table[name] for field, name in columns.items()}
    time = table.pop_seconds(clock, TIMES[clock], from_zero=False)
    _check_values(table, options.missing)
    if unit == "px":
        table.refuse_thousands_points(*(field for field in columns if field in POSITIONS))

    def pop(fields: list[str]) -> Array:
        for field in fields:
            table.columns.setdefault(field, np.broadcast_to(np.nan, len(time)))
        return table.pop(*fields)

    gaze = pop([f"{eye}_{axis}_{unit}" for eye in eyes for axis in "xy"])
    pupil = pop([f"{eye}_{suffix}" for eye in eyes]) if suffix else None
    samples = replace(
        assemble(time, gaze, pupil, pupil_in_mm=suffix == "pupil_mm"),
        target=pop([f"target_x_{unit}", f"target_y_{unit}"]) if f"target_x_{unit}" in columns else None,
        screen_brightness=table.columns.get("screen_brightness"),
        ambient_lux=table.columns.get("ambient_lux"),
    )
    return Trace("mapped CSV" if options.columns else "plain", samples, unit)


def _find_columns(header: Header, mapping: Mapping[str, str]) -> dict[str, str]:
    for field in mapping.keys() - set(FIELDS):
        raise BadInputError(f"--column has no field {field!r}. The fields are: {', '.join(FIELDS)}.")
    taken = [key(name) for name in mapping.values()]
    if len(set(taken)) < len(taken):
        raise BadInputError("--column gives one column to two fields.")
    return {**{field: field for field in FIELDS if header.has(field) and key(field) not in taken}, **mapping}


def _sole(header: Header, what: str, found: Iterable[Word]) -> Word | None:
    kinds = sorted(set(found))
    if len(kinds) > 1:
        raise header.source.fault(f"it mixes {what}: {', '.join(kinds)}. Keep one.", header.line)
    return kinds[0] if kinds else None


def _check_values(table: Table, missing: tuple[float, ...]) -> None:
    advice = "If that stands for no value, give it as --missing."
    for field, column in table.columns.items():
        if missing:
            column[np.isin(column, missing)] = np.nan
        if field.endswith("_deg"):
            table.refuse(field, np.abs(column) > 180, f"which is no angle of gaze. {advice}")
        elif field.endswith("pupil_mm"):
            table.refuse(field, column > 20, f"which is no pupil in mm. {advice}")
        elif field in LIGHT:
            table.refuse(field, column < 0, f"but light cannot be negative. {advice}")
