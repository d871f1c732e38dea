"""`gazekey evaluate eberz2019`."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gazekey.common.output import existing_file, json_option, report
from gazekey_eval.commands.recording_options import recording_options
from gazekey_eval.readers.options import ReadOptions

if TYPE_CHECKING:
    from gazekey_eval.measures.eberz_analyses import Analyses, Result


@click.command()
@click.argument("manifest", type=existing_file)
@click.option("--enroll", required=True, metavar="VISIT[:TASK]", help="The recordings to train on.")
@click.option("--probe", required=True, metavar="VISIT[:TASK]", help="The recordings to test on.")
@click.option(
    "--fixations",
    type=click.IntRange(1, 100_000),
    default=100,
    show_default=True,
    help="Fixations to a window.",
)
@click.option("--no-pupil", is_flag=True, help="Leave out the pupil's features.")
@recording_options
@json_option
def eberz2019(
    manifest: Path,
    enroll: str,
    probe: str,
    fixations: int,
    no_pupil: bool,
    read_options: ReadOptions,
    as_json: bool,
) -> None:
    """Repeat the baseline paper's analyses on recordings."""
    from gazekey_eval.measures.eberz_analyses import analyse
    from gazekey_eval.readers.manifest import read_manifest
    from gazekey_eval.readers.read import read_recording

    read = partial(read_recording, options=read_options)
    analyses = analyse(
        read_manifest(manifest), enroll, probe, use_pupil=not no_pupil, window=fixations, read=read
    )
    report(as_json, asdict(analyses), _lines(analyses))


def _lines(analyses: "Analyses") -> Iterator[str]:
    from gazekey_eval.measures.eberz_analyses import selection_window

    window = analyses.window_fixations
    results = {"all steps": analyses.overall} | {
        f"no {step.replace('_', ' ')}": result for step, result in analyses.without.items()
    }
    yield "Equal error rates, with 95% intervals over people."
    if analyses.too_short_to_enrol:
        yield f"Too few fixations to enrol: {', '.join(analyses.too_short_to_enrol)}"
    yield from _table(f"Windows of {window} fixations", results)
    yield from _table("By fixations to a window", analyses.by_window_fixations)
    yield from _table("By seconds of training", analyses.by_training_seconds)
    yield from _table(
        f"Half of the enrolment against its other half, windows of {selection_window(window)}",
        analyses.by_training_selection,
    )
    spread, rates = analyses.error_spread, analyses.eer_of_each_user
    worst = max(rates, key=rates.__getitem__)
    yield ""
    yield "Spread of errors, at each user's own threshold"
    yield f"  Users with no error: {list(rates.values()).count(0)} of {len(rates)}"
    yield f"  Highest EER: {rates[worst]:.1%} ({worst})"
    yield f"  Gini coefficient of false rejects: {spread.gini_false_rejects:.2f}"
    yield f"  Gini coefficient of false accepts: {spread.gini_false_accepts:.2f}"
    yield f"  Highest false accept rate of a pair: {spread.worst_pair_false_accept_rate:.1%}"
    yield f"  Pairs whose impostor is always accepted: {spread.pairs_always_accepted:,} of {spread.pairs:,}"
    yield ""
    yield "Relative mutual information"
    for name, share in analyses.relative_mutual_information.items():
        yield f"  {name:<28}{share:>7.2%}"


def _table(title: str, results: Mapping[Any, "Result | None"]) -> Iterator[str]:
    row = "  {!s:<21}{!s:<23}{!s:<23}{:>5}  {}".format
    yield ""
    yield title
    yield row("", "one threshold", "per user", "users", "genuine / impostor windows")
    for label, result in results.items():
        if result is None:
            yield f"  {label!s:<21}too few fixations"
        else:
            windows = f"{result.genuine_windows:,} / {result.impostor_windows:,}"
            yield row(label, result.one_threshold_eer, result.per_user_eer, result.users, windows)
