"""`gazekey evaluate continuous`."""

import contextlib
import io
import math
import zipfile
from functools import partial
from pathlib import Path
from typing import Any

import click

from gazekey.common.errors import BadInputError
from gazekey.common.inputs import read_small
from gazekey.common.output import existing_file, json_option, new_file, refuse_to_overwrite, report
from gazekey_eval.commands.recording_options import recording_options
from gazekey_eval.readers.options import ReadOptions

MAX_MODEL_BYTES = 100_000_000


def _seconds(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter(f"{value} is not a positive number of seconds.")
    return value


def _check_model(model: Path) -> None:
    """NumPy would unpack an archive of any size."""
    content = io.BytesIO(read_small(model, MAX_MODEL_BYTES))
    with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(content) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
            raise BadInputError(f"{model} unpacks to over {MAX_MODEL_BYTES:,} bytes.")


@click.command()
@click.argument("manifest", type=existing_file)
@click.option("--enroll", required=True, metavar="VISIT[:TASK]", help="The recordings to enrol.")
@click.option("--probe", required=True, metavar="VISIT[:TASK]", help="The recordings to test.")
@click.option("--scores", required=True, type=new_file, help="Write every comparison here, as CSV.")
@click.option("--method", "name", type=click.Choice(["default", "eberz2019"]), default="default")
@click.option("--window", default=20.0, callback=_seconds, metavar="SECONDS", show_default=True)
@click.option("--enroll-seconds", type=float, callback=_seconds, metavar="N", help="Enrol on the first N s.")
@click.option("--no-pupil", is_flag=True, help="Ignore the pupil's size.")
@click.option("--no-task-mapping", is_flag=True, help="Leave that step out of eberz2019.")
@click.option("--model", type=existing_file, help="A population model in place of the shipped one.")
@recording_options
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
    no_task_mapping: bool,
    model: Path | None,
    read_options: ReadOptions,
    as_json: bool,
) -> None:
    """Tell people apart by their eye movements.

    Compares every enrolled person with every probe, in windows that end once a second.
    """
    from gazekey.continuous.method import Method
    from gazekey_eval.measures.continuous import evaluate
    from gazekey_eval.measures.scores import write_scores
    from gazekey_eval.readers.manifest import read_manifest, require_files, select, shared_files
    from gazekey_eval.readers.read import read_recording

    entries = read_manifest(manifest)
    enrolments, probes = select(entries, enroll), select(entries, probe)
    require_files([*enrolments, *probes])
    refuse_to_overwrite(scores, [manifest, model or manifest, *(entry.file for entry in entries)])
    read = partial(read_recording, options=read_options)
    method: Method[Any]
    if name == "default":
        from gazekey.continuous.default import load_method

        if model:
            _check_model(model)
        method = load_method(model, use_pupil=not no_pupil)
    elif model:
        raise BadInputError("--model is for the default method; eberz2019 has no population model.")
    else:
        from gazekey.continuous.eberz2019 import Eberz2019
        from gazekey_eval.measures.eberz_selections import with_task_mapping

        baseline = Eberz2019(not no_pupil, enroll_seconds)
        method = baseline if no_task_mapping else with_task_mapping(baseline, enrolments, probes, read)
    outcome = evaluate(method, enrolments, probes, window=window, enroll_seconds=enroll_seconds, read=read)
    if not any(len(scored.ends) for scored in outcome.probes):
        raise BadInputError(f"No recording of {probe!r} is as long as the window of {window:g} s.")
    write_scores(scores, outcome.comparisons())
    facts, lines = outcome.summary()
    reused = len(shared_files(enrolments, probes))
    if reused:
        lines.append(f"{reused} files are both enrolment and probe, so these figures flatter the method.")
    report(as_json, {"method": name, "window_s": window, **facts, "enrolments_probed": reused}, lines)
