"""`gazekey campaign`: run attacks against a simulated installation, and compare the reports."""

import contextlib
import sys
from pathlib import Path

import click

from gazekey.common.output import NumberRange, json_option, report

report_path = click.Path(exists=True, path_type=Path)
out_option = click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="DIR"
)
seed_option = click.option("--seed", type=click.IntRange(0, 2**31), help="[default: the campaign's]")
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 1024), help="Local workers.  [default: every core]"
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler instead."
)


@click.group()
def campaign() -> None:
    """Run simulated attackers against the engine, and report."""


@campaign.command()
@click.argument("name", metavar="NAME|FILE")
@out_option
@seed_option
@jobs_option
@scheduler_option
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
    """Run ci, brief, full, live, field, watch, eberz2019, ma2018, speed or a TOML file.

    Exits 1 if a gate fails or is unproven. The same command carries on after an interruption.
    """
    from gazekey_attacks.planning.campaign_file import read_campaign
    from gazekey_attacks.reports import limits, tables
    from gazekey_attacks.running.run import run_campaign

    _check_workers(jobs, scheduler)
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
@click.argument("name", metavar="ATTACK|live|FILE")
@out_option
@seed_option
@jobs_option
@scheduler_option
@click.option("--rounds", type=click.IntRange(1, 2_000), help="Settings to try.  [default: 40]")
@click.option("--trials", type=click.IntRange(1, 1_000_000), help="In each round.  [default: 3]")
@click.option("--confirm", type=click.IntRange(1, 1_000_000), help="Trials on fresh people.  [default: 30]")
@json_option
def search(
    name: str,
    out: Path,
    seed: int | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    **sizes: int | None,
) -> None:
    """Find an attack's strongest settings, and confirm them on fresh people.

    Give an attack such as puppet or module:Class, live for all that answer the dot, or a TOML file with
    [[search]] tables. Exits 1 if a gate fails or is unproven. It carries on after an interruption.
    """
    from gazekey_attacks.reports import tables
    from gazekey_attacks.search.run import CONFIRMED, found_table, run_searches
    from gazekey_attacks.search.search_file import read_searches

    _check_workers(jobs, scheduler)
    with contextlib.redirect_stdout(sys.stderr):  # a tester's attack may print
        searches = read_searches(name, seed, {key: size for key, size in sizes.items() if size})
        found = run_searches(searches, out, jobs, scheduler)
    shown = [found_table(found), *[tables.gates(found)] * (found["passed"] is not None)]
    last = [tables.provenance(found), f"{tables.verdict(found)} Report: {out / CONFIRMED / 'report.html'}"]
    report(as_json, found, [*tables.as_lines(shown), *last])
    raise click.exceptions.Exit(int(found["passed"] is False))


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


def _check_workers(jobs: int | None, scheduler: str | None) -> None:
    if jobs and scheduler:
        raise click.UsageError("--jobs counts local workers, so it cannot go with --scheduler.")
