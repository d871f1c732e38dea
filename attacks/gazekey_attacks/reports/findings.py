"""What `campaign compare` reads of a run: its report, and how each trial ended."""

import csv
import json
from array import array
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.common.inputs import read_small, require_regular
from gazekey.common.text import as_cell
from gazekey_attacks.attack import Role
from gazekey_attacks.reports import FORMAT
from gazekey_attacks.reports.counts import Share
from gazekey_attacks.trial import Ending

MOST_BYTES = 20_000_000  # some 5,000 cases
MOST_ATTEMPTS = 10**12
NEVER = 1_000  # the attempt at which a lost trial got in
TRIAL = np.dtype([("trial", "q"), ("victim", "q")])


class Trials(NamedTuple):
    keys: Array  # of the type TRIAL
    got_in_at: Array  # the attempt, from 1


class CaseFindings(NamedTuple):
    accepted: Share
    is_owner: bool
    trials: Trials | None  # None without a trials.csv that agrees with the report


class Findings(NamedTuple):
    seed: object  # it decides who the people are
    cases: dict[str, CaseFindings]
    gates: dict[str, bool]
    simulated: bool = True


def read_findings(path: Path) -> Findings:
    path = path / "report.json" if path.is_dir() else path
    try:
        report = json.loads(read_small(path, MOST_BYTES))
        if report["format"] != FORMAT:
            raise ValueError(f"its format is {report['format']!r}")
        cases = {
            str(case["case"]): (_rate(case["accepted"]), case["role"] == Role.OWNER)
            for case in report["cases"]
            if case["accepted"]
        }
        failed = {str(gate["name"]) for gate in report["gates"] if not gate["passed"]}  # names may repeat
        gates = {str(gate["name"]): str(gate["name"]) not in failed for gate in report["gates"]}
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise _unreadable(path, "a campaign's report", error) from error
    table = path.with_name("trials.csv")
    trials = _read_trials(table) if path.name == "report.json" and table.exists() else {}
    found = {
        name: CaseFindings(rate, is_owner, _agreeing(trials.get(as_cell(name)), rate))
        for name, (rate, is_owner) in cases.items()
    }
    return Findings(report.get("seed"), found, gates, report.get("simulated") is not False)


def _rate(cells: Mapping[str, Any]) -> Share:
    rate, low, high = (float(cells[key]) for key in ("rate", "low", "high"))
    count, of = int(cells["count"]), int(cells["of"])
    if not 0 <= low <= rate <= high <= 1:
        raise ValueError("a rate lies outside its interval")
    if not 0 <= count <= of <= MOST_ATTEMPTS or not of:
        raise ValueError(f"it counts {count} of {of}")
    return Share(count=count, of=of, rate=rate, low=low, high=high)


def _read_trials(path: Path) -> dict[str, Trials]:
    require_regular(path)
    cells: dict[str, array[int]] = defaultdict(lambda: array("q"))
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                if row["ending"] != Ending.NOT_ENROLLED or row["species"] == Role.OWNER:
                    got_in_at = int(row["attempt"]) if int(row["accepted"]) else NEVER
                    cells[row["case"]].extend((int(row["trial"]), int(row["victim"]), got_in_at))
    except (ValueError, KeyError, TypeError, OverflowError, csv.Error) as error:
        raise _unreadable(path, "a campaign's trials, as it wrote them", error) from error
    return {case: _by_trial(np.array(numbers).reshape(-1, 3)) for case, numbers in cells.items()}


def _by_trial(attempts: Array) -> Trials:
    keys, which = np.unique(attempts[:, :2].copy().view(TRIAL).ravel(), return_inverse=True)
    got_in_at = np.full(len(keys), NEVER)
    np.minimum.at(got_in_at, which, attempts[:, 2])
    return Trials(keys, got_in_at)


def _agreeing(trials: Trials | None, accepted: Share) -> Trials | None:
    return trials if trials and (trials.got_in_at < NEVER).sum() == accepted["count"] else None


def _unreadable(path: Path, wanted: str, error: Exception) -> BadInputError:
    return BadInputError(f"{path} is not {wanted} ({type(error).__name__}: {error!s:.200}).")
