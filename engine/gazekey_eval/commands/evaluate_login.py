"""`gazekey evaluate freshness` and `gazekey evaluate faces`."""

from functools import partial
from pathlib import Path

import click

from gazekey.common.output import (
    NumberRange,
    existing_file,
    json_option,
    new_file,
    refuse_to_overwrite,
    report,
)
from gazekey_eval.commands.recording_options import recording_options
from gazekey_eval.readers.options import ReadOptions

MAX_NOISE_DEG = 90


def _noise(ctx: click.Context, parameter: click.Parameter, text: str) -> tuple[float, float]:
    try:
        across, up = map(float, text.split(","))
    except ValueError:
        raise click.BadParameter("give two numbers with a comma between, such as 1.2,2.0") from None
    if not (0 <= across <= MAX_NOISE_DEG and 0 <= up <= MAX_NOISE_DEG):
        raise click.BadParameter(f"each must be 0 to {MAX_NOISE_DEG} degrees")
    return across, up


@click.command()
@click.argument("manifest", type=existing_file)
@click.option("--noise", default="0,0", callback=_noise, metavar="X,Y", help="Degrees to add to each step.")
@click.option("--replays", type=click.IntRange(0, 10**7), default=50_000, show_default=True)
@click.option("--alpha", type=NumberRange(1e-12, 0.5), default=1e-5, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--jobs", type=click.IntRange(1, 1024), help="[default: every core]")
@recording_options
@json_option
def freshness(
    manifest: Path,
    noise: tuple[float, float],
    replays: int,
    alpha: float,
    seed: int,
    jobs: int | None,
    read_options: ReadOptions,
    as_json: bool,
) -> None:
    """Score recorded dot tasks as logins, and replay them against new targets."""
    import numpy as np

    from gazekey_eval.measures.freshness import evaluate_freshness
    from gazekey_eval.measures.rates import describe
    from gazekey_eval.readers.manifest import read_manifest, require_files
    from gazekey_eval.readers.read import read_recording

    entries = read_manifest(manifest)
    require_files(entries)
    files, read = [entry.file for entry in entries], partial(read_recording, options=read_options)
    result = evaluate_freshness(files, np.array(noise), replays, alpha, seed, read=read, jobs=jobs)
    lines = [
        f"Recorded eyes{', with simulated noise' if any(noise) else ''}, alpha {alpha:g}",
        f"Median jumps to accept: {result.median_jumps:g}",
        f"False rejects: {describe(result.false_rejects, result.attempts)}",
        f"Replays accepted: {describe(result.replay_accepts, result.replay_trials)}",
    ]
    report(as_json, {**vars(result), "false_reject_rate": result.false_rejects / result.attempts}, lines)


@click.command()
@click.argument("manifest", type=existing_file)
@click.option("--enroll", required=True, metavar="VISIT")
@click.option("--probe", required=True, metavar="VISIT")
@click.option("--scores", required=True, type=new_file, help="The score file to write.")
@json_option
def faces(manifest: Path, enroll: str, probe: str, scores: Path, as_json: bool) -> None:
    """Compare every enrolled face with every probe, at the default threshold."""
    from gazekey.models.catalogue import default_folder
    from gazekey.models.networks import Networks
    from gazekey_eval.measures.faces import evaluate_faces
    from gazekey_eval.measures.rates import describe
    from gazekey_eval.measures.scores import write_scores
    from gazekey_eval.readers.manifest import read_manifest, require_files, select, shared_files

    entries = read_manifest(manifest)
    enrolments, probes = select(entries, enroll), select(entries, probe)
    require_files([*enrolments, *probes])
    refuse_to_overwrite(scores, [manifest, *(entry.file for entry in entries)])
    result = evaluate_faces(Networks(default_folder()), enrolments, probes)
    write_scores(scores, result.comparisons)
    own = [each.accepted for each in result.comparisons if each.enrolled == each.probed]
    others = [each.accepted for each in result.comparisons if each.enrolled != each.probed]
    facts = {
        "genuine_trials": len(own),
        "false_rejects": own.count(False),
        "impostor_trials": len(others),
        "false_accepts": sum(others),
        "files_without_face": [str(file) for file in result.faceless],
        "enrolments_probed": len(shared_files(enrolments, probes)),
    }
    lines = [
        f"False rejects: {describe(own.count(False), len(own))}",
        f"False accepts: {describe(sum(others), len(others))}",
        *(f"No face in {file}" for file in result.faceless),
    ]
    if reused := facts["enrolments_probed"]:
        lines.append(f"{reused} files are both enrolment and probe, so these figures flatter the check.")
    report(as_json, facts, lines)
