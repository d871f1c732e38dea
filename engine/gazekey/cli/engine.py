"""`gazekey engine`."""

from pathlib import Path

import click

from gazekey.cli.output import existing_file


@click.command()
@click.option("--config", type=existing_file, help="[default: /etc/gazekey/engine.toml, if present]")
def engine(config: Path | None) -> None:
    """Run the engine on D-Bus."""
    import asyncio
    import logging

    from gazekey.service.run import serve
    from gazekey.settings import DEFAULT_FILE, Settings, read_settings

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    settings = read_settings(config or DEFAULT_FILE) if config or DEFAULT_FILE.exists() else Settings()
    asyncio.run(serve(settings))
