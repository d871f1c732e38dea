"""Each sweep's rate against its setting."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gazekey_attacks.reports.counts import Rate


class Sweep(NamedTuple):
    title: str
    setting: str  # along the chart's axis
    lines: dict[str, list[tuple[Any, Rate]]]  # one for each combination of the other swept settings


def sweeps(cases: Sequence[Mapping[str, Any]]) -> Iterator[Sweep]:
    families: dict[tuple[str, ...], list[Mapping[str, Any]]] = {}
    for case in cases:
        if case["sweep"] and case["accepted"]:
            fixed = {name: value for name, value in case["settings"].items() if name not in case["sweep"]}
            title = f"{case['species']} {case['level']} {case['goal']}"
            families.setdefault((title, json.dumps([fixed, case["tries"]]), *case["sweep"]), []).append(case)
    for (title, _, *names), family in families.items():
        if len(family) > 1:
            setting = max(names, key=lambda name: _suits_an_axis([case["sweep"][name] for case in family]))
            yield Sweep(title, setting, _lines(family, setting))


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _suits_an_axis(values: Sequence[Any]) -> tuple[bool, bool, int]:
    distinct = len({*map(str, values)})
    return distinct > 1, all(map(is_number, values)), distinct


def _lines(family: Sequence[Mapping[str, Any]], setting: str) -> dict[str, list[tuple[Any, Rate]]]:
    lines: dict[str, list[tuple[Any, Rate]]] = {}
    for case in family:
        others = ", ".join(f"{name}={value}" for name, value in case["sweep"].items() if name != setting)
        lines.setdefault(others, []).append((case["sweep"][setting], case["accepted_within_tries"]))
    return lines
