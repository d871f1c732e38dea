"""Sets two reports side by side."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gazekey.common.errors import BadInputError
from gazekey.common.inputs import read_small
from gazekey_attacks.attack import Role
from gazekey_attacks.reports import FORMAT
from gazekey_attacks.reports.counts import Rate, describe
from gazekey_attacks.reports.tables import Table

MOST_BYTES = 20_000_000  # some 5,000 cases


class Findings(NamedTuple):
    rates: dict[str, Rate]  # by case
    owners: set[str]  # the cases in which more accepts are better
    gates: dict[str, bool]


def read_findings(path: Path) -> Findings:
    path = path / "report.json" if path.is_dir() else path
    try:
        report = json.loads(read_small(path, MOST_BYTES))
        if report["format"] != FORMAT:
            raise ValueError(f"its format is {report['format']!r}")
        cases = [case for case in report["cases"] if case["accepted"]]
        failed = {str(gate["name"]) for gate in report["gates"] if not gate["passed"]}  # names may repeat
        return Findings(
            {str(case["case"]): _rate(case["accepted"]) for case in cases},
            {case["case"] for case in cases if case["role"] == Role.OWNER},
            {str(gate["name"]): str(gate["name"]) not in failed for gate in report["gates"]},
        )
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise BadInputError(
            f"{path} is not a campaign's report ({type(error).__name__}: {error!s:.200})."
        ) from error


def compare(before: Findings, after: Findings) -> dict[str, Any]:
    """A case has changed when its two intervals no longer overlap."""
    cases = [
        {
            "case": name,
            "before": before.rates.get(name),
            "after": after.rates.get(name),
            "change": _change(before.rates.get(name), after.rates.get(name), name in after.owners),
        }
        for name in {**before.rates, **after.rates}
    ]
    broken = [name for name, passed in after.gates.items() if not passed and before.gates.get(name)]
    worse = bool(broken) or any(case["change"] == "worse" for case in cases)
    return {"worse": worse, "gates_now_failing": broken, "cases": cases}


def as_tables(comparison: Mapping[str, Any]) -> list[Table]:
    rows = [
        [case["change"], case["case"], describe(case["before"]), describe(case["after"])]
        for case in comparison["cases"]
    ]
    broken = [[name] for name in comparison["gates_now_failing"]]
    return [
        Table(title="Accepted (simulated)", note="", header=["", "Case", "Before", "After"], rows=rows),
        Table(title="Passed before and failing now", note="", header=["Gate"], rows=broken),
    ]


def _rate(cells: Mapping[str, Any]) -> Rate:
    rate, low, high = (float(cells[key]) for key in ("rate", "low", "high"))
    if not 0 <= low <= rate <= high <= 1:
        raise ValueError("a rate lies outside its interval")
    return Rate(count=int(cells["count"]), of=int(cells["of"]), rate=rate, low=low, high=high)


def _change(before: Rate | None, after: Rate | None, more_is_better: bool) -> str:
    if before is None or after is None:
        return "gone" if before else "new"
    rose, fell = after["low"] > before["high"], after["high"] < before["low"]
    if not (rose or fell):
        return "alike"
    return "better" if rose == more_is_better else "worse"
