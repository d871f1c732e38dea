"""Sets two runs side by side, trial by trial where they met the same people."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from scipy.special import bdtr

from gazekey_attacks.reports.counts import Share, describe, percent, plural
from gazekey_attacks.reports.findings import CaseFindings, Findings
from gazekey_attacks.reports.gates import TAIL
from gazekey_attacks.reports.tables import Table
from gazekey_eval.measures.rates import interval

ALIKE_WITHIN = 0.1  # the largest change of a rate that a case may hide, and still be called alike
ALARMING = 0.5  # a change of a rate that fails the comparison, from however few trials


class Change(StrEnum):
    WORSE = "worse"
    MAYBE_WORSE = "maybe worse"
    GONE = "gone"
    TOO_FEW = "too few to tell"
    ALIKE = "alike"
    BETTER = "better"
    NEW = "new"


FAILING = (Change.WORSE, Change.MAYBE_WORSE, Change.GONE)


class Pairs(NamedTuple):
    """Trials that both runs have. One is worse if an attack got in sooner, or the owner later or never."""

    trials: int
    worse: int
    better: int


def compare(before: Findings, after: Findings) -> dict[str, Any]:
    cases = [
        _compare_case(name, before.cases.get(name), after.cases.get(name), before.seed == after.seed)
        for name in {**before.cases, **after.cases}
    ]
    broken = [name for name, passed in after.gates.items() if not passed and before.gates.get(name)]
    dropped = [name for name in before.gates if name not in after.gates]
    worse = bool(broken or dropped) or any(case["change"] in FAILING for case in cases)
    simulated = [before.simulated, after.simulated]
    return {
        "simulated": simulated,
        "worse": worse,
        "gates_now_failing": broken,
        "gates_gone": dropped,
        "cases": cases,
    }


def as_tables(comparison: Mapping[str, Any]) -> list[Table]:
    rows = [
        [case["change"], case["case"], describe(case["before"]), describe(case["after"]), _told(case)]
        for case in comparison["cases"]
    ]
    header = ["", "Case", "Before", "After", "Paired trials"]
    gates = {"Passed before and failing now": "gates_now_failing", "Gates that are gone": "gates_gone"}
    kinds = dict.fromkeys("simulated" if each else "real" for each in comparison["simulated"])
    return [
        Table(title=f"Attempts accepted ({', then '.join(kinds)})", note="", header=header, rows=rows),
        *(
            Table(title=title, note="", header=["Gate"], rows=[[name] for name in comparison[key]])
            for title, key in gates.items()
        ),
    ]


def conclusion(comparison: Mapping[str, Any]) -> str:
    changes = [case["change"] for case in comparison["cases"]]
    told = (
        "Failed: something is worse, may be, or is gone."
        if comparison["worse"]
        else "No case was found worse."
    )
    if unsure := changes.count(Change.TOO_FEW):
        told += f" Too few trials to rule out a change of {percent(ALIKE_WITHIN)}: {plural(unsure, 'case')}."
    return told


def _compare_case(
    name: str, before: CaseFindings | None, after: CaseFindings | None, same_people: bool
) -> dict[str, Any]:
    pairs = _pair(before, after) if before and after and same_people else None
    if before is None or after is None:
        change = Change.GONE if before else Change.NEW
    else:
        change = _unpaired(before.accepted, after.accepted, after.is_owner)
        # Trials that only one run has are in no pair, and may be the ones that went wrong.
        if pairs and (change not in FAILING or _all_paired(pairs, before, after)):
            change = _paired(pairs)
    return {
        "case": name,
        "before": before and before.accepted,
        "after": after and after.accepted,
        "change": change,
        "pairs": pairs and pairs._asdict(),
    }


def _pair(before: CaseFindings, after: CaseFindings) -> Pairs | None:
    if before.trials is None or after.trials is None:
        return None
    _, old, new = np.intersect1d(before.trials.keys, after.trials.keys, True, return_indices=True)
    delay = after.trials.got_in_at[new] - before.trials.got_in_at[old]
    sooner, later = int((delay < 0).sum()), int((delay > 0).sum())
    pairs = Pairs(len(delay), later, sooner) if after.is_owner else Pairs(len(delay), sooner, later)
    return pairs if pairs.trials else None


def _all_paired(pairs: Pairs, *runs: CaseFindings) -> bool:
    return all(run.trials and len(run.trials.keys) == pairs.trials for run in runs)


def _paired(pairs: Pairs) -> Change:
    """McNemar's exact test: without a change, a trial is as likely to turn one way as the other."""
    turned = pairs.worse + pairs.better
    if bdtr(pairs.better, turned, 0.5) <= TAIL:
        return Change.WORSE
    if bdtr(pairs.worse, turned, 0.5) <= TAIL:
        return Change.BETTER
    if pairs.worse - pairs.better >= ALARMING * pairs.trials:
        return Change.MAYBE_WORSE
    worse, better = interval(pairs.worse, pairs.trials), interval(pairs.better, pairs.trials)
    return Change.ALIKE if _widest_gap(worse, better) <= ALIKE_WITHIN else Change.TOO_FEW


def _unpaired(before: Share, after: Share, is_owner: bool) -> Change:
    """A change that the attempts show, but not the people, may come from having met other people."""
    lower, higher = (after, before) if is_owner else (before, after)  # if it got worse
    if higher["low"] > lower["high"]:
        return Change.WORSE
    if lower["low"] > higher["high"]:
        return Change.BETTER
    attempts_differ = interval(higher["count"], higher["of"])[0] > interval(lower["count"], lower["of"])[1]
    if attempts_differ or higher["rate"] - lower["rate"] >= ALARMING:
        return Change.MAYBE_WORSE
    gap = _widest_gap((before["low"], before["high"]), (after["low"], after["high"]))
    return Change.ALIKE if gap <= ALIKE_WITHIN else Change.TOO_FEW


def _widest_gap(one: tuple[float, float], other: tuple[float, float]) -> float:
    return max(one[1] - other[0], other[1] - one[0])


def _told(case: Mapping[str, Any]) -> str:
    if not case["pairs"]:
        return "none" if case["before"] and case["after"] else ""
    return "{trials:,}: {worse:,} worse, {better:,} better".format(**case["pairs"])
