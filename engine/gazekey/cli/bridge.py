"""`gazekey bridge`."""

import signal
import sys
from contextlib import closing
from pathlib import Path

import click

from gazekey.cli.screen_options import screen_options
from gazekey.common.text import printable
from gazekey.recordings.geometry import Screen


@click.group()
def bridge() -> None:
    """Relay an eye tracker to the engine."""


@bridge.command()
@click.option(
    "--socket",
    "path",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    required=True,
    help="Where the engine's settings expect the tracker.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="Where Gazepoint Control runs.")
@click.option("--port", type=click.IntRange(1, 65535), default=4242, show_default=True)
@click.option("--group", help="Let this group open the socket too.")
@screen_options
def gazepoint(path: Path, host: str, port: int, group: str | None, screen: Screen) -> None:
    """Relay Gazepoint Control's samples until stopped. Needs --screen-mm and --distance-mm.

    Open Gaze has no authentication or encryption: whoever can answer at that address can feed the engine.
    """
    from gazekey.sensors.gazepoint import listen, serve, stream

    if lacking := screen.lacks("norm"):
        raise click.UsageError(f"Angles need {' and '.join(lacking)}.")
    with closing(stream((host, port), screen)) as trial:
        next(trial)  # a wrong address shows now, not at the next login
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with listen(path, group) as listener:
        click.echo(printable(f"Relaying {host}:{port} to {path}."))
        serve(listener, (host, port), screen)
