"""`gazekey campaign`: run attacks against a simulated installation, and compare the reports."""

import contextlib
import sys
from pathlib import Path

import click

from gazekey.common.output import NumberRange, json_option, report

report_path = click.Path(exists=True, path_type=Path)


@click.group()
def campaign() -> None:
    """Run simulated attackers against the engine, and report."""


@campaign.command()
@click.argument("name", metavar="NAME|FILE")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.option("--seed", type=click.IntRange(0, 2**31), help="[default: the campaign's]")
@click.option("--jobs", type=click.IntRange(1, 1024), help="Local workers.  [default: every core]")
@click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler instead.")
@click.option(
    "--only", multiple=True, metavar="PATTERN", help="Run only these cases, such as 'replay*video*'."
)
@click.option("--max-seconds", type=NumberRange(0), help="Then start no more work, and report.")
@json_option
def run(
    name: str,
    out: Path,
    seed: int | None,
    jobs: int | None,
    scheduler: str | None,
    only: tuple[str, ...],
    max_seconds: float | None,
    as_json: bool,
) -> None:
    """Run ci, full, live, field, eberz2019, ma2018, speed or a TOML file.

    Exits 1 if a gate fails or is unproven. The same command carries on after an interruption.
    """
    from gazekey_attacks.planning.campaign_file import read_campaign
    from gazekey_attacks.reports import limits, tables
    from gazekey_attacks.running.run import run_campaign

    if jobs and scheduler:
        raise click.UsageError("--jobs counts local workers, so it cannot go with --scheduler.")
    with contextlib.redirect_stdout(sys.stderr):  # a tester's attack may print
        facts = run_campaign(read_campaign(name, seed), out, jobs, scheduler, only, max_seconds)
    shown = [*facts["study"], tables.logins(facts), tables.sessions(facts)]
    shown += [limits.worst_table(facts), tables.gates(facts)]
    notes = [table["note"] for table in facts["study"]]
    last = [
        *tables.caveats(facts),
        tables.provenance(facts),
        f"{tables.verdict(facts)} Report: {out / 'report.html'}",
    ]
    report(as_json, facts, [*tables.as_lines(shown), *notes, *last])
    raise click.exceptions.Exit(int(facts["passed"] is False))


@campaign.command()
@click.argument("before", type=report_path)
@click.argument("after", type=report_path)
@json_option
def compare(before: Path, after: Path, as_json: bool) -> None:
    """Compare two runs' folders or report.json files. Exits 1 if AFTER is worse, or lacks a case."""
    from gazekey_attacks.reports import compare, tables
    from gazekey_attacks.reports.findings import read_findings

    comparison = compare.compare(read_findings(before), read_findings(after))
    last = compare.conclusion(comparison)
    report(as_json, comparison, [*tables.as_lines(compare.as_tables(comparison)), last])
    raise click.exceptions.Exit(int(comparison["worse"]))
