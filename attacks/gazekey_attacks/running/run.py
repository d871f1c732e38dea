"""Runs what is left of a campaign, then reports on all that is done."""

import fnmatch
import itertools
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gazekey.common.errors import BadInputError
from gazekey_attacks import eberz, ma2018
from gazekey_attacks.planning.plan import Campaign, Case
from gazekey_attacks.planning.plugin import AttackError
from gazekey_attacks.reports.report import write_report
from gazekey_attacks.running.batch import unpack
from gazekey_attacks.running.folder import claim
from gazekey_attacks.running.identity import identity
from gazekey_attacks.running.work import Work
from gazekey_attacks.running.workers import hire
from gazekey_sim.scenario_file import suggest


def run_campaign(
    campaign: Campaign,
    folder: Path,
    jobs: int | None = None,
    scheduler: str | None = None,
    only: Sequence[str] = (),
    max_seconds: float | None = None,
) -> dict[str, Any]:
    """Returns what report.json holds."""
    chosen = _choose(campaign.cases, only)
    deadline = time.monotonic() + (math.inf if max_seconds is None else max_seconds)
    with claim(folder, identity(campaign)) as pieces:
        run = Work(campaign, pieces, deadline)
        with hire(jobs, scheduler) as workers:
            run.do(chosen, workers)
        tables, gates = eberz.findings(campaign, pieces)
        more_tables, more_gates, test_split = ma2018.findings(campaign, pieces)
        extras = {"failure_to_enrol": run.ground.failure_to_enrol(), "study": tables + more_tables}
        done = ((case, *unpack(played)) for case in campaign.cases for played in run.played(case))
        rows = itertools.chain(done, ((case, each, None) for case, each in test_split.items()))
        whole = replace(campaign, cases=(*campaign.cases, *test_split))
        report = write_report(folder, whole, rows, extras, gates + more_gates)
    for _, why in run.cut_short.values():
        finished = sum(case["trials"] for case in report["cases"])
        raise AttackError(
            f"{why.rstrip('.')}. Finished trials: {finished:,}, in {folder / 'report.html'}. "
            "A changed attack needs another --out."
        )
    return report


def _choose(cases: Sequence[Case], patterns: Sequence[str]) -> Sequence[Case]:
    labels = [case.label for case in cases]
    matched = {pattern: fnmatch.filter(labels, pattern) for pattern in patterns}
    for pattern, found in matched.items():
        if not found:
            raise BadInputError(f"No case matches {pattern!r}. {suggest(pattern, labels)}")
    return [case for case in cases if not patterns or any(case.label in found for found in matched.values())]
