"""What all commands share: lazy loading, `--json`, and errors without tracebacks."""

import json
import pkgutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from gazekey.errors import BadInputError, GazekeyError
from gazekey.text import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
new_file = click.Path(dir_okay=False, writable=True, path_type=Path)


def report(as_json: bool, facts: Mapping[str, Any], lines: Iterable[str]) -> None:
    click.echo(json.dumps(facts, allow_nan=False) if as_json else "\n".join(map(printable, lines)))


class Commands(click.Group):
    """Subcommands named as `module:attribute`, here or in other packages' entry points."""

    def __init__(self, *args: Any, built_in: Mapping[str, str], entry_group: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._built_in = built_in
        self._entry_group = entry_group

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({**self._added(), **self._built_in})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        location = self._built_in.get(cmd_name) or self._added().get(cmd_name)
        return pkgutil.resolve_name(location) if location else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click leaves quietly
        except (GazekeyError, OSError, ModuleNotFoundError) as error:
            message = str(error)
            if isinstance(error, ModuleNotFoundError):
                message += ". The README names the extra that this command needs."
            failure = click.ClickException(printable(message))
            bad_path = isinstance(error, FileNotFoundError | IsADirectoryError | NotADirectoryError)
            failure.exit_code = 2 if bad_path or isinstance(error, BadInputError) else 1  # type: ignore[misc]
            raise failure from error

    def _added(self) -> dict[str, str]:
        from importlib.metadata import entry_points  # slow, and daily commands do not need it

        return {entry.name: entry.value for entry in entry_points(group=self._entry_group)}
