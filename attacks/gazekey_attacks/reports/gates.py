"""Holds the results against the campaign's gates."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict

from gazekey_attacks.planning.plan import Case, Gate
from gazekey_attacks.reports.counts import describe, percent


class Verdict(TypedDict):
    name: str
    passed: bool
    wanted: str
    found: str


def judge(gate: Gate, results: Sequence[tuple[Case, Mapping[str, Any]]]) -> Verdict:
    """Counts are summed over the gate's cases. Rates must hold in each, so a sweep cannot dilute one."""
    covered = [facts for case, facts in results if gate.covers(case)]
    ran = [facts for facts in covered if facts["accepted"]]
    accepts, attempts = (sum(facts["accepted"][key] for facts in ran) for key in ("count", "of"))
    ran.sort(key=lambda facts: facts["accepted"]["rate"])
    checks = list(_checks(gate, ran, accepts, attempts)) if ran else []
    found = [text for _, _, text in checks]
    if missing := sum(facts["planned_trials"] - facts["trials"] for facts in covered):
        found.append(f"{missing:,} trials did not run")
    return Verdict(
        name=gate.name,
        passed=not missing and all(passed for passed, _, _ in checks),
        wanted="; ".join(wanted for _, wanted, _ in checks),
        found="; ".join(dict.fromkeys(found)),
    )


def _checks(
    gate: Gate, by_rate: Sequence[Mapping[str, Any]], accepts: int, attempts: int
) -> Iterator[tuple[bool, str, str]]:
    def told(facts: Mapping[str, Any]) -> str:
        return describe(facts["accepted"]) + (f" for {facts['case']}" if len(by_rate) > 1 else "")

    if gate.max_accepts is not None:
        yield accepts <= gate.max_accepts, f"at most {gate.max_accepts:,}", f"{accepts:,} of {attempts:,}"
    if gate.max_rate is not None:
        worst = by_rate[-1]
        yield worst["accepted"]["rate"] <= gate.max_rate, f"at most {percent(gate.max_rate)}", told(worst)
    if gate.min_rate is not None:
        worst = by_rate[0]
        yield worst["accepted"]["rate"] >= gate.min_rate, f"at least {percent(gate.min_rate)}", told(worst)
