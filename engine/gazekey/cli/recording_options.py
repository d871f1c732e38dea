"""Options for commands that read recordings: column mapping and screen geometry."""

import functools
import re
from collections.abc import Callable
from typing import Any

import click

from gazekey.cli.output import NumberRange
from gazekey.recordings.geometry import DISTANCE_MM, SIDE_MM, SIDE_PX, Pair, Screen
from gazekey.recordings.options import ReadOptions

Command = Callable[..., Any]


def _size(least: float, most: float) -> Callable[[click.Context, click.Parameter, str | None], Pair | None]:
    def parse(_context: click.Context, _option: click.Parameter, text: str | None) -> Pair | None:
        if text is None:
            return None
        match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*[xX\u00d7,]\s*(\d+(?:\.\d+)?)\s*", text)
        if not match or not all(least <= float(side) <= most for side in match.groups()):
            raise click.BadParameter(f"write WIDTHxHEIGHT, each from {least:g} to {most:g}.")
        return float(match[1]), float(match[2])

    return parse


def _mapping(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    mapping: dict[str, str] = {}
    for pair in pairs:
        field, _, column = (part.strip() for part in pair.partition("="))
        if not column or field.lower() in mapping:
            raise click.BadParameter(f"write FIELD=COLUMN, each field once; {pair!r} is not that.")
        mapping[field.lower()] = column
    return mapping


def screen_options(command: Command) -> Command:
    """Adds the geometry options, and passes them as `screen: Screen`."""

    @click.option("--screen-mm", callback=_size(*SIDE_MM), metavar="WxH", help="The screen's size in mm.")
    @click.option("--screen-px", callback=_size(*SIDE_PX), metavar="WxH", help="The screen's size in pixels.")
    @click.option("--distance-mm", type=NumberRange(*DISTANCE_MM), metavar="MM", help="From eye to screen.")
    @functools.wraps(command)
    def with_screen(
        *args: Any, screen_mm: Pair | None, screen_px: Pair | None, distance_mm: float | None, **kwargs: Any
    ) -> Any:
        return command(*args, screen=Screen(screen_mm, screen_px, distance_mm), **kwargs)

    return with_screen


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
