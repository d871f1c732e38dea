"""Measures what FOLDER lacks, and then writes every figure into its page."""

import time
from pathlib import Path

import click

from figures.catalogue import draw
from figures.measurements import COMMANDS, Results, shown
from figures.pages import filled, pages, release
from gazekey.common.output import Command, existing_folder


@click.command(cls=Command, help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--data", type=existing_folder, required=True, envvar="GAZEKEY_CORPUS", show_envvar=True)
def main(folder: Path, data: Path) -> None:
    results = Results(folder / release())
    for name in COMMANDS:
        if not results.has(name):
            click.echo(f"{time.strftime('%H:%M')} {name}: {shown(name)}")
            results.measure(name, data)
    for page in pages():
        page.write_text(filled(page.read_text(), lambda figure: draw(figure, results), release()))


main()
