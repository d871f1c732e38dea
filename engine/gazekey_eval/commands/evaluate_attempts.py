"""`gazekey evaluate attempts`."""

import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from gazekey.common.errors import BadInputError
from gazekey.common.output import json_option, report


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@json_option
def attempts(paths: Sequence[Path], as_json: bool) -> None:
    """Judge again the files or folders that `gazekey verify --record` saved.

    Exits 1 if a verdict is not the recorded one, or can no longer be reached.
    """
    from gazekey.models.catalogue import default_folder
    from gazekey.models.networks import Networks
    from gazekey_eval.measures.attempts import judge
    from gazekey_eval.measures.rates import describe

    files, networks = _files(paths), Networks(default_folder())
    judged = [judge(file, networks) for file in files]
    seconds = [each["seconds"] for each in judged if each["accepted"]]
    refused = sum(each["accepted"] is False for each in judged)
    facts: dict[str, Any] = {
        "attempts": len(judged),
        "accepted": len(seconds),
        "refused": refused,
        "no_verdict": len(judged) - len(seconds) - refused,
        "changed": sum(each["changed"] for each in judged),
        "files": judged,
    }
    lines = [line for each in judged for line in _describe(each)]
    if seconds or refused:
        lines.append(f"Accepted: {describe(len(seconds), len(seconds) + refused)}")
    if seconds:
        facts["median_seconds"] = statistics.median(seconds)
        lines.append(f"First dot to verdict: median {facts['median_seconds']:.2f} s")
    if facts["no_verdict"]:
        lines.append(
            "No verdict, so neither accepted nor refused: {no_verdict} of {attempts}".format_map(facts)
        )
    if facts["changed"]:
        lines.append("Not as recorded: {changed} of {attempts}".format_map(facts))
    report(as_json, facts, lines)
    raise click.exceptions.Exit(int(facts["changed"] > 0))


def _files(paths: Sequence[Path]) -> list[Path]:
    """Each once, however often it is named."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not (found := sorted(path.glob("*.zip")) if path.is_dir() else [path]):
            raise BadInputError(
                f"There is no .zip file in {path}. Make one with: sudo gazekey verify --record DIR"
            )
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _describe(judged: dict[str, Any]) -> Iterator[str]:
    yield "{file}: {message}".format_map(judged)
    if judged["measures"]:
        yield "  " + ", ".join(f"{name} {value:.3g}" for name, value in judged["measures"].items())
    if judged["not_recorded"]:
        yield f"  Not recorded, and so not judged: {' and '.join(judged['not_recorded'])}."
    if judged["message_when_recorded"] != judged["message"]:
        mark = "CHANGED. " * judged["changed"]
        yield f"  {mark}When it was recorded: {judged['message_when_recorded'] or 'Cancelled.'}"
