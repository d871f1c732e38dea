"""`gazekey evaluate continuous`."""

import math
from pathlib import Path
from typing import Any

import click

from gazekey.cli.output import existing_file, json_option, new_file, report
from gazekey.errors import BadInputError


def _seconds(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter(f"{value} is not a positive number of seconds.")
    return value


@click.command()
@click.argument("manifest", type=existing_file)
@click.option("--enroll", required=True, metavar="VISIT[:TASK]", help="The recordings to enrol.")
@click.option("--probe", required=True, metavar="VISIT[:TASK]", help="The recordings to test.")
@click.option("--scores", required=True, type=new_file, help="Write every comparison here, as CSV.")
@click.option("--method", "name", type=click.Choice(["default", "eberz2019"]), default="default")
@click.option("--window", default=20.0, callback=_seconds, metavar="SECONDS", show_default=True)
@click.option("--enroll-seconds", type=float, callback=_seconds, metavar="N", help="Enrol on the first N s.")
@click.option("--no-pupil", is_flag=True, help="Ignore the pupil's size.")
@click.option("--model", type=existing_file, help="A population model in place of the shipped one.")
@json_option
def continuous(
    manifest: Path,
    enroll: str,
    probe: str,
    scores: Path,
    name: str,
    window: float,
    enroll_seconds: float | None,
    no_pupil: bool,
    model: Path | None,
    as_json: bool,
) -> None:
    """Tell people apart by their eye movements.

    Compares every enrolled person with every probe, in windows that end once a second.
    """
    from gazekey.continuous.method import Method
    from gazekey.evaluation.continuous import evaluate
    from gazekey.evaluation.scores import write_scores
    from gazekey.recordings.manifest import read_manifest, select

    entries = read_manifest(manifest)
    enrolments, probes = select(entries, enroll), select(entries, probe)
    if not scores.parent.is_dir():
        raise BadInputError(f"There is no folder {scores.parent} for the scores.")
    if scores.resolve() in {file.resolve() for file in (manifest, *(entry.file for entry in entries))}:
        raise BadInputError(f"The scores would overwrite {scores}, which is an input.")
    method: Method[Any]
    if name == "default":
        from gazekey.continuous.default import load_method

        method = load_method(model, use_pupil=not no_pupil)
    elif model:
        raise BadInputError("--model is for the default method; eberz2019 has no population model.")
    else:
        from gazekey.continuous.eberz2019 import prepare

        method = prepare(entries, enroll, probe, use_pupil=not no_pupil, enroll_seconds=enroll_seconds)
    outcome = evaluate(method, enrolments, probes, window=window, enroll_seconds=enroll_seconds)
    if not any(len(scored.ends) for scored in outcome.probes):
        raise BadInputError(f"No recording of {probe!r} is as long as the window of {window:g} s.")
    write_scores(scores, outcome.comparisons())
    facts, lines = outcome.summary()
    reused = len({entry.file for entry in enrolments} & {entry.file for entry in probes})
    if reused:
        lines.append(f"{reused} files are both enrolment and probe, so these figures flatter the method.")
    report(as_json, {"method": name, "window_s": window, **facts, "enrolments_probed": reused}, lines)
