"""`gazekey models`."""

from pathlib import Path

import click

from gazekey.common.output import json_option, report

folder_type = click.Path(file_okay=False, path_type=Path)


@click.group()
def models() -> None:
    """Manage the pretrained models."""


@models.command()
@click.option("--from", "source", type=folder_type, metavar="DIR", help="Copy from DIR; use no network.")
@click.option("--to", "folder", type=folder_type, metavar="DIR", help="[default: ~/.cache/gazekey/models]")
@click.option("--allow-copy", is_flag=True, help="For tests: if SFace's maker is out of reach, use a copy.")
@json_option
def fetch(source: Path | None, folder: Path | None, allow_copy: bool, as_json: bool) -> None:
    """Get the models and check them. Safe to interrupt and repeat."""
    from gazekey.models.catalogue import default_folder
    from gazekey.models.fetch import fetch as fetch_models

    folder = folder or default_folder()
    fetched = fetch_models(folder, source=source, allow_copy=allow_copy)
    lines = [*(f"Fetched {name}" for name in fetched), f"All models in {folder} match their checksums."]
    report(as_json, {"folder": str(folder), "fetched": fetched}, lines)
