"""`gazekey campaign`: run attacks against a simulated installation, and compare the reports."""

import click


@click.group()
def campaign() -> None:
    """Run simulated attackers against the engine, and report."""
