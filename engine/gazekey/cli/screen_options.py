"""Options for commands that need the screen's geometry."""

import functools
import re
from collections.abc import Callable
from typing import Any

import click

from gazekey.common.output import NumberRange
from gazekey.recordings.geometry import DISTANCE_MM, SIDE_MM, SIDE_PX, Pair, Screen

Command = Callable[..., Any]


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


def _size(least: float, most: float) -> Callable[[click.Context, click.Parameter, str | None], Pair | None]:
    def parse(_context: click.Context, _option: click.Parameter, text: str | None) -> Pair | None:
        if text is None:
            return None
        match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*[xX\u00d7,]\s*(\d+(?:\.\d+)?)\s*", text)
        if not match or not all(least <= float(side) <= most for side in match.groups()):
            raise click.BadParameter(f"write WIDTHxHEIGHT, each from {least:g} to {most:g}.")
        return float(match[1]), float(match[2])

    return parse
