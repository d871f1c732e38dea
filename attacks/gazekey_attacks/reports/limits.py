"""The worst species, and the results against the error rates that FIDO and Android allow."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gazekey_attacks.attack import Role
from gazekey_attacks.planning.plan import MOST_TRIES, Per
from gazekey_attacks.reports.counts import Rate, describe, percent
from gazekey_attacks.reports.gates import RATES, Finding, at_most, worst
from gazekey_attacks.reports.standards import FRR
from gazekey_attacks.reports.tables import Table

WORDS = {Finding.PASSED: "met", Finding.UNPROVEN: "unproven", Finding.FAILED: "missed"}


class Limits(NamedTuple):
    per: Per
    spoofs: float  # accepted, of each species
    false_rejects: float
    false_accepts: float


LIMITS = {
    # FIDO Biometrics Requirements 4.1, the table of levels
    "FIDO BioLevel 1": Limits("transaction", spoofs=0.15, false_rejects=0.07, false_accepts=1e-2),
    "FIDO BioLevel 1+": Limits("transaction", spoofs=0.15, false_rejects=0.05, false_accepts=1e-4),
    "FIDO BioLevel 2": Limits("transaction", spoofs=0.07, false_rejects=0.07, false_accepts=1e-2),
    "FIDO BioLevel 2+": Limits("transaction", spoofs=0.07, false_rejects=0.05, false_accepts=1e-4),
    # Android's Compatibility Definition, 7.3.10. It only recommends the rate of false rejects.
    "Android Class 2": Limits("attempt", spoofs=0.20, false_rejects=0.10, false_accepts=2e-5),
    "Android Class 3": Limits("attempt", spoofs=0.07, false_rejects=0.10, false_accepts=2e-5),
}


def worst_species(cases: Sequence[Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """By level. A species is as strong as its best settings, so the cases of a sweep are not pooled."""
    measures = {"per_transaction": "accepted_within_tries", "per_attempt": "accepted", "apcer": "apcer"}
    return {
        level: {name: _strongest(attacks, key) for name, key in measures.items()}
        for level, attacks in _attacks_by_level(cases).items()
    }


def against_limits(
    cases: Sequence[Mapping[str, Any]], measures: Mapping[str, Mapping[str, Rate | None]], real: bool = False
) -> list[dict[str, Any]]:
    """Of the levels with pictures, since a forger at signal level is spared the checks for spoofs."""
    attacks = _attacks_by_level(cases)
    levels = [level for level in {**measures, **attacks} if not level.startswith("signal")]
    return [
        {
            "level": level,
            "standard": name,
            **_judge(limits, attacks.get(level, []), measures.get(level, {}), real),
        }
        for level in levels
        for name, limits in LIMITS.items()
    ]


def worst_table(report: Mapping[str, Any]) -> Table:
    rows = [
        [level, *(f"{each['name']}: {describe(each['rate'])}" if each else "" for each in found.values())]
        for level, found in report["worst_species"].items()
    ]
    header = ["Level", "Transactions accepted", "Attempts accepted (IAPAR)", "APCER"]
    note = "Among equal rates, the one that the trials bound least."
    return Table(title="The worst species", note=note, header=header, rows=rows)


def limits_tables(report: Mapping[str, Any]) -> Iterator[Table]:
    for level in dict.fromkeys(each["level"] for each in report["limits"]):
        rows = [
            [
                WORDS[each["finding"]],
                each["standard"],
                *(_told(each[key]) for key in ("spoofs", "false_rejects", "false_accepts")),
            ]
            for each in report["limits"]
            if each["level"] == level
        ]
        header = ["", "Limits of", "Spoofs accepted, each species", "False rejects", "False accepts"]
        yield Table(title=f"At {level} level", note="", header=header, rows=rows)


def _attacks_by_level(cases: Sequence[Mapping[str, Any]]) -> dict[str, list[Mapping[str, Any]]]:
    attacks: dict[str, list[Mapping[str, Any]]] = {}
    for case in cases:
        if (case["role"], case["goal"]) == (Role.ATTACK, "login") and case["accepted"]:
            attacks.setdefault(case["setup"], []).append(case)
    return attacks


def _strongest(attacks: Sequence[Mapping[str, Any]], key: str) -> dict[str, Any] | None:
    measured = [{"name": case["name"], "rate": case[key]} for case in attacks if case[key]]
    return max(measured, key=lambda each: (each["rate"]["rate"], each["rate"]["high"]), default=None)


def _judge(
    limits: Limits, attacks: Sequence[Mapping[str, Any]], measures: Mapping[str, Rate | None], real: bool
) -> dict[str, Any]:
    rejects = measures.get(FRR[limits.per])
    accepts = measures.get("FAR" if limits.per == "attempt" else "FAR per transaction") if real else None
    parts = {
        "spoofs": _part(limits.spoofs, [_spoofs(case, limits) for case in attacks]),
        "false_rejects": _part(
            limits.false_rejects, [at_most(rejects, limits.false_rejects)] if rejects else []
        ),
        "false_accepts": _part(
            limits.false_accepts,
            [at_most(accepts, limits.false_accepts)] if accepts else [],
            "not tried" if real else "needs real faces",
        ),
    }
    return {"finding": worst([part["finding"] for part in parts.values()]), **parts}


def _spoofs(case: Mapping[str, Any], limits: Limits) -> Finding:
    """A case with fewer tries than the engine allows has to leave room for the rest."""
    rate = case[RATES[limits.per]]
    if at_most(rate, limits.spoofs) is Finding.FAILED:
        return Finding.FAILED
    room = case["tries"] / MOST_TRIES if limits.per == "transaction" else 1
    return Finding.PASSED if at_most(rate, limits.spoofs * room) is Finding.PASSED else Finding.UNPROVEN


def _part(limit: float, findings: Sequence[Finding], otherwise: str = "not tried") -> dict[str, Any]:
    finding = worst(findings) if findings else Finding.UNPROVEN
    return {"limit": limit, "finding": finding, "why": "" if findings else otherwise}


def _told(part: Mapping[str, Any]) -> str:
    return f"{percent(part['limit'])}: {part['why'] or WORDS[part['finding']]}"
