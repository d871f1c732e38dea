"""Options for commands that read recordings: column mapping and screen geometry."""

import functools
from typing import Any

import click

from gazekey.cli.screen_options import Command, screen_options
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.options import ReadOptions


def _mapping(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    mapping: dict[str, str] = {}
    for pair in pairs:
        field, _, column = (part.strip() for part in pair.partition("="))
        if not column or field.lower() in mapping:
            raise click.BadParameter(f"write FIELD=COLUMN, each field once; {pair!r} is not that.")
        mapping[field.lower()] = column
    return mapping


def recording_options(command: Command) -> Command:
    """Adds mapping and geometry, and passes them as `read_options`, ready for `read_recording`."""

    @click.option(
        "--column",
        "columns",
        multiple=True,
        callback=_mapping,
        metavar="FIELD=COLUMN",
        help="Read another CSV, as in time_ms=Stamp, left_x_px=GazeX. Repeat for each field.",
    )
    @click.option(
        "--missing", multiple=True, type=float, metavar="NUMBER", help="Stands for no value in that CSV."
    )
    @screen_options
    @functools.wraps(command)
    def with_options(
        *args: Any, screen: Screen, columns: dict[str, str], missing: tuple[float, ...], **kwargs: Any
    ) -> Any:
        return command(*args, read_options=ReadOptions(screen, columns, missing), **kwargs)

    return with_options
