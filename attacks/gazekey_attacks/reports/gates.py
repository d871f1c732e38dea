"""Holds the results against the campaign's gates."""

import math
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, NotRequired, TypedDict

from gazekey_attacks.planning.plan import Case, Gate, Per
from gazekey_attacks.reports.counts import Rate, describe, percent, plural
from gazekey_attacks.trial import Ending

RATES: dict[Per, str] = {"attempt": "accepted", "transaction": "accepted_within_tries"}
TAIL = 0.025  # beyond each end of a 95% interval


class Finding(StrEnum):
    """From the best to the worst."""

    PASSED = "passed"
    UNPROVEN = "unproven"
    FAILED = "failed"


class Verdict(TypedDict):
    name: str
    passed: bool
    wanted: str
    found: str
    unproven: NotRequired[bool]  # it did not pass, although no result lies beyond its limit


class _Check(NamedTuple):
    finding: Finding
    wanted: str
    found: str


def judge(gate: Gate, results: Sequence[tuple[Case, Mapping[str, Any]]]) -> Verdict:
    """`max_accepts` bounds a sum. All else must hold in each case, so that a sweep cannot dilute one."""
    covered = [facts for case, facts in results if gate.covers(case)]
    ran = [facts for facts in covered if facts["accepted"]]
    checks = list(_checks(gate, ran)) if ran else []
    if missing := sum(facts["planned_trials"] - facts["trials"] - facts["repeats"] for facts in covered):
        checks.append(_Check(Finding.UNPROVEN, "", f"{plural(missing, 'trial')} did not run"))
    elif idle := [facts["case"] for facts in covered if not facts["accepted"]]:
        checks.append(_Check(Finding.UNPROVEN, "", f"nobody could enrol for {idle[0]}"))
    finding = worst([check.finding for check in checks])
    return Verdict(
        name=gate.name,
        passed=finding is Finding.PASSED,
        wanted="; ".join(check.wanted for check in checks if check.wanted),
        found="; ".join(dict.fromkeys(check.found for check in checks)),
        unproven=finding is Finding.UNPROVEN,
    )


def finding_of(gate: Mapping[str, Any]) -> Finding:
    return Finding.PASSED if gate["passed"] else Finding.UNPROVEN if gate.get("unproven") else Finding.FAILED


def worst(findings: Sequence[Finding]) -> Finding:
    return max(findings, key=list(Finding).index)


def at_most(rate: Rate, limit: float) -> Finding:
    """It passes only if its whole interval does, and the test was large enough for a clean result to."""
    if rate["rate"] > limit:
        return Finding.FAILED
    proven = rate["high"] <= limit and rate["least_effective"] >= needed(limit)
    return Finding.PASSED if proven else Finding.UNPROVEN


def at_least(rate: Rate, limit: float) -> Finding:
    if rate["rate"] < limit:
        return Finding.FAILED
    proven = rate["low"] >= limit and rate["least_effective"] >= needed(1 - limit)
    return Finding.PASSED if proven else Finding.UNPROVEN


def needed(limit: float) -> float:
    """The independent trials, with no error among them, that show a rate of errors to be at most `limit`."""
    if limit >= 1:
        return 0
    count = math.log(TAIL) / math.log1p(-limit) if limit else math.inf
    return math.ceil(count) if math.isfinite(count) else count


def _checks(gate: Gate, cases: Sequence[Mapping[str, Any]]) -> Iterator[_Check]:
    if gate.max_accepts is not None:
        accepts, attempts = (sum(case["accepted"][key] for case in cases) for key in ("count", "of"))
        finding = Finding.PASSED if accepts <= gate.max_accepts else Finding.FAILED
        yield _Check(finding, f"at most {gate.max_accepts:,}", f"{accepts:,} of {attempts:,}")
    if gate.min_accepts is not None:
        fewest = min(cases, key=lambda case: case["accepted"]["count"])
        accepts, attempts = fewest["accepted"]["count"], fewest["accepted"]["of"]
        finding = Finding.PASSED if accepts >= gate.min_accepts else Finding.FAILED
        found = f"{accepts:,} of {attempts:,}{_which(fewest, cases)}"
        yield _Check(finding, f"at least {gate.min_accepts:,}", found)
    if gate.max_counted_refusals is not None:
        most = max(cases, key=_counted_refusals)
        refusals = _counted_refusals(most)
        finding = Finding.PASSED if refusals <= gate.max_counted_refusals else Finding.FAILED
        found = f"{refusals:,} of {most['accepted']['of']:,}{_which(most, cases)}"
        yield _Check(finding, f"at most {gate.max_counted_refusals:,} counted refusals", found)
    # Retries help the owner and the attacker alike, so each default is the harder one to meet.
    if gate.max_rate is not None:
        yield _rate_check(cases, gate.per or "transaction", gate.max_rate, is_ceiling=True)
    if gate.min_rate is not None:
        yield _rate_check(cases, gate.per or "attempt", gate.min_rate, is_ceiling=False)


def _counted_refusals(case: Mapping[str, Any]) -> int:
    """All but those that came before any dot. An owner who could not enrol is among them."""
    uncounted = case["endings"].get(Ending.NO_FACE, 0)
    return int(case["accepted"]["of"] - case["accepted"]["count"] - uncounted)


def _rate_check(cases: Sequence[Mapping[str, Any]], per: Per, limit: float, *, is_ceiling: bool) -> _Check:
    key, meets = RATES[per], at_most if is_ceiling else at_least
    finding = worst([meets(case[key], limit) for case in cases])
    alike = [case for case in cases if meets(case[key], limit) is finding]
    case = (max if is_ceiling else min)(alike, key=lambda case: case[key]["rate"])
    found = describe(case[key]) + _which(case, cases)
    if finding is Finding.UNPROVEN:
        found += f": {_why_unproven(case, case[key], limit if is_ceiling else 1 - limit)}"
    return _Check(finding, f"at {'most' if is_ceiling else 'least'} {percent(limit)} of {per}s", found)


def _why_unproven(case: Mapping[str, Any], rate: Rate, errors: float) -> str:
    if not math.isfinite(count := needed(errors)):
        return "no test can show that, so bound the accepts instead"
    if rate["least_effective"] >= count:
        return "the interval reaches past the limit"
    return f"showing it takes {count:,} or more {'trials' if case['independent'] else 'people'}"


def _which(case: Mapping[str, Any], cases: Sequence[Mapping[str, Any]]) -> str:
    return f" for {case['case']}" if len(cases) > 1 else ""
