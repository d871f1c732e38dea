"""`gazekey bench`."""

import click

from gazekey.cli.output import json_option, report


@click.command()
@click.option("--logins", type=click.IntRange(1, 1000), default=8, show_default=True)
@json_option
def bench(logins: int, as_json: bool) -> None:
    """Print the speed table, on rendered 640x480 frames, beside Howdy's steps run by dlib."""
    from gazekey_sim.speed import measure

    rows = measure(logins)
    lines = [f"{row.label:<48}{row.value:8.1f} {row.unit:<4}{row.ratio}" for row in rows.values()]
    report(as_json, {key: row.value for key, row in rows.items()}, lines)
