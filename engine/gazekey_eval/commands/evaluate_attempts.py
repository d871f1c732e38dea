"""`gazekey evaluate attempts`."""

import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from gazekey.common.errors import BadInputError
from gazekey.common.outcome import Status
from gazekey.common.output import json_option, report

ENDED_EARLY = "The recording ends before this version reaches a verdict."


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@json_option
def attempts(paths: Sequence[Path], as_json: bool) -> None:
    """Judge again the files or folders that `gazekey verify --record` saved."""
    from gazekey_eval.measures.rates import describe

    judged = list(_judge(paths))
    seconds = [each["seconds"] for each in judged if each["accepted"]]
    lines = [line for each in judged for line in _describe(each)]
    lines.append(f"Accepted: {describe(len(seconds), len(judged))}")
    facts = {"attempts": len(judged), "accepted": len(seconds), "files": judged}
    if seconds:
        facts["median_seconds"] = statistics.median(seconds)
        lines.append(f"First dot to verdict: median {facts['median_seconds']:.2f} s")
    report(as_json, facts, lines)


def _judge(paths: Sequence[Path]) -> Iterator[dict[str, Any]]:
    from gazekey.capture.attempt_file import replay
    from gazekey.models.catalogue import default_folder
    from gazekey.models.networks import Networks
    from gazekey.vision.observer import Observer
    from gazekey_eval.measures.attempts import measures_of

    files = [file for path in paths for file in (sorted(path.glob("*.zip")) if path.is_dir() else [path])]
    if not files:
        raise BadInputError("There is no .zip file there. Make one with: sudo gazekey verify --record DIR")
    networks = Networks(default_folder())
    for file in files:
        login, told = replay(file, Observer(networks))
        outcome = login.outcome
        yield {
            "file": str(file),
            "accepted": outcome is not None and outcome.status is Status.MATCH,
            "message": outcome.message if outcome else ENDED_EARLY,
            "message_when_recorded": told,
            "seconds": outcome.details.get("seconds") if outcome else None,
            "measures": measures_of(login),
        }


def _describe(judged: dict[str, Any]) -> Iterator[str]:
    yield "{file}: {message}".format_map(judged)
    yield "  " + ", ".join(f"{name} {value:.3g}" for name, value in judged["measures"].items())
    if judged["message_when_recorded"] != judged["message"]:
        yield "  When it was recorded: {message_when_recorded}".format_map(judged)
