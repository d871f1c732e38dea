"""`gazekey evaluate`."""

import click

from gazekey.cli.output import Commands

EVALUATIONS = {
    "attempts": "gazekey.cli.evaluate_attempts:attempts",
    "continuous": "gazekey.cli.evaluate_continuous:continuous",
    "eberz2019": "gazekey.cli.evaluate_eberz:eberz2019",
    "faces": "gazekey.cli.evaluate_login:faces",
    "freshness": "gazekey.cli.evaluate_login:freshness",
}


@click.group(cls=Commands, built_in=EVALUATIONS, entry_group="gazekey.evaluations")
def evaluate() -> None:
    """Measure error rates on recordings or simulated people."""
