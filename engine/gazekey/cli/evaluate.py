"""`gazekey evaluate`."""

import click

from gazekey.common.output import Commands


@click.group(cls=Commands, built_in={}, entry_group="gazekey.evaluations")
def evaluate() -> None:
    """Measure error rates on recordings or simulated people."""
