"""`gazekey engine`."""

from pathlib import Path

import click

from gazekey.common.output import existing_file


@click.command()
@click.option("--config", type=existing_file, help="[default: /etc/gazekey/engine.toml, if present]")
def engine(config: Path | None) -> None:
    """Run the engine on D-Bus."""
    import asyncio
    import logging

    from gazekey.common.settings import read_settings, system_settings
    from gazekey.daemon.run import serve

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    asyncio.run(serve(read_settings(config) if config else system_settings()))
