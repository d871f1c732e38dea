"""Reads a run's finished work once, and writes every file of the report."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from gazekey.common.files import write_atomically
from gazekey.common.text import as_cell
from gazekey_attacks.planning.plan import STAY_SECONDS, Campaign, Case
from gazekey_attacks.reports import FORMAT
from gazekey_attacks.reports.checks import Checks
from gazekey_attacks.reports.gates import Verdict, judge
from gazekey_attacks.reports.junit import junit
from gazekey_attacks.reports.limits import against_limits, worst_species
from gazekey_attacks.reports.page import page
from gazekey_attacks.reports.repeats import Repeats
from gazekey_attacks.reports.score_sets import Names, ScoreSets
from gazekey_attacks.reports.standards import Standards
from gazekey_attacks.reports.tally import Tally
from gazekey_attacks.trial import CHECKS, Row, Trace
from gazekey_eval.measures.drafts import drafted

MEASURED = ("asked_seconds", "face_score", "freshness_score", "eyes_score", "unmet_cues")
COLUMNS = (
    *("species", "level", "accepted", "seconds", "goal", "case", "trial", "attempt", "victim", "attacker"),
    *("ending", *MEASURED, "conditions", "victim_name", "attacker_name"),
    *(f"margin_{check}" for check in CHECKS),
)


def write_report(
    folder: Path,
    campaign: Campaign,
    batches: Iterable[tuple[Case, list[Row], Trace | None]],
    extras: Mapping[str, Any],
    more_gates: Sequence[Verdict],
) -> dict[str, Any]:
    """Returns what report.json holds."""
    tallies = {case.label: Tally(case) for case in campaign.cases}
    standards, checks = Standards(), Checks()
    recorded: Names = {number: as_cell(person.name) for number, person in enumerate(campaign.cast.recorded)}
    repeats = Repeats()
    with drafted(folder / "trials.csv") as file, ScoreSets(folder / "scores") as scores:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        for case, played, trace in batches:
            names = recorded if case.tracker else {}
            rows = repeats.without(case, played) if names else played
            table.writerows(_cells(case, rows, names))
            tally = tallies[case.label]
            tally.repeats += len({row.trial for row in played} - {row.trial for row in rows})
            tally.trace = tally.trace or trace
            tally.add(rows)
            standards.add(case, rows, campaign.as_met_by(case).policy.face_threshold)
            checks.add(case, rows)
            scores.add(case, rows, names)
    results = [(tally.case, tally.facts()) for tally in tallies.values()]
    judged = [*(judge(gate, results) for gate in campaign.gates), *more_gates]
    gates = [_finished(results), *judged] if results else judged
    passed = all(gate["passed"] for gate in gates)
    cases, measures = [facts for _, facts in results], standards.facts()
    report = {
        "format": FORMAT,
        "gazekey": version("gazekey"),
        "date": datetime.now(UTC).date().isoformat(),
        "simulated": True,
        "real_recordings": bool(campaign.cast.recorded),
        "name": campaign.name,
        "seed": campaign.seed,
        "people": campaign.people,
        "strangers": campaign.strangers,
        "security": campaign.security,
        "stay_seconds": STAY_SECONDS,
        "passed": None if passed and not judged else passed,
        "gates": gates,
        "cases": cases,
        "measures": measures,
        "worst_species": worst_species(cases),
        "limits": against_limits(cases, measures, real=not extras.get("simulated", True)),
        "checks": checks.facts(),
        "scores": scores.facts(),
        **extras,
    }
    for name, content in {
        "report.html": page(report, campaign, list(tallies.values()), scores, checks).encode(),
        "junit.xml": junit(report),
        "report.json": json.dumps(report, indent=1, allow_nan=False).encode(),
    }.items():
        write_atomically(folder / name, content, 0o644)
    return report


def _cells(case: Case, rows: list[Row], names: Names) -> Iterable[tuple[object, ...]]:
    species, label = as_cell(case.species), as_cell(case.label)
    for trial, attempt, victim, attacker, conditions, result in rows:
        told = ";".join(f"{name}={value}" for name, value in conditions.items())
        which = (case.goal, label, trial, attempt, victim, attacker)
        yield (
            species,
            case.level,
            int(result.accepted),
            result.seconds,
            *which,
            result.ending,
            *(getattr(result, name) for name in MEASURED),
            told,
            names.get(victim),
            names.get(attacker),
            *map((result.margins or {}).get, CHECKS),
        )


def _finished(results: Sequence[tuple[Case, Mapping[str, Any]]]) -> Verdict:
    ran = sum(facts["trials"] + facts["repeats"] for _, facts in results)
    planned = sum(facts["planned_trials"] for _, facts in results)
    return Verdict(name="Every trial ran", passed=ran == planned, wanted=f"{planned:,}", found=f"{ran:,}")
