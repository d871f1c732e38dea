"""Prints simulated people beside real ones who had no part in the fitting, as a Markdown table.

DATA holds the folders gazebase, bioeye and tobii120, each with a manifest.csv. PUPILS holds the files
of Lazar and Spitschan.
"""

from pathlib import Path

import click

from gazekey.common.errors import BadInputError
from gazekey_sim.realism import identity, tables

PARTS = ("movements", "pupil", "jumps", "identity")
folder = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("data", type=folder)
@click.argument("pupils", type=folder)
@click.option("--models", type=folder, help="Fold models. The shipped one has seen all the real people.")
@click.option("--fitted", is_flag=True, help="Compare with the fitted half instead, as when tuning.")
@click.option("--only", type=click.Choice(PARTS), multiple=True)
def main(data: Path, pupils: Path, models: Path | None, fitted: bool, only: tuple[str, ...]) -> None:
    parts = {
        "movements": tables.movements(data, fitted),
        "pupil": tables.pupil_against_light(pupils, fitted),
        "jumps": tables.jumps_to_accept(data, fitted),
        "identity": identity.rows(data, fitted, models),
    }
    click.echo("| | Real | Simulated |\n|---|---|---|")
    try:
        for part in only or PARTS:
            for row in parts[part]:
                click.echo(f"| {' | '.join(row)} |")
    except (BadInputError, FileNotFoundError) as error:
        raise click.UsageError(str(error)) from error


if __name__ == "__main__":
    main()
