"""What all commands share: lazy loading, `--json`, and errors without tracebacks."""

import difflib
import json
import math
import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from gazekey.common.errors import BadInputError, GazekeyError
from gazekey.common.extras import what_to_install
from gazekey.common.text import printable

BAD_INPUT = (BadInputError, FileNotFoundError, IsADirectoryError, NotADirectoryError, MemoryError)


class _NewFile(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not Path(value).parent.is_dir():  # found now, and not once the work is done
            self.fail(f"there is no folder {printable(str(Path(value).parent))}.", param, ctx)
        return super().convert(value, param, ctx)


class NumberRange(click.FloatRange):
    """Click's own range lets `nan` through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return self.fail("nan is not a number.", param, ctx) if math.isnan(number) else number


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
existing_folder = click.Path(exists=True, file_okay=False, path_type=Path)
new_file = _NewFile(dir_okay=False, writable=True, path_type=Path)


def report(as_json: bool, facts: Mapping[str, Any], lines: Iterable[str]) -> None:
    click.echo(json.dumps(facts, allow_nan=False) if as_json else "\n".join(map(printable, lines)))


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    if output.is_file() and any(each.exists() and output.samefile(each) for each in inputs):
        raise BadInputError(f"That would overwrite {output}, which is an input.")


class Command(click.Command):
    """Turns the errors that a user can mend into a message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click leaves quietly
        except (GazekeyError, OSError, ModuleNotFoundError, MemoryError) as error:
            failure = click.ClickException(printable(_message(error)))
            failure.exit_code = 2 if isinstance(error, BAD_INPUT) else 1  # type: ignore[misc]
            raise failure from error


def _message(error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError):
        return what_to_install(error.name)
    if isinstance(error, MemoryError):
        return "The input is too large for the memory that is free. Use fewer or shorter files."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


class Commands(Command, click.Group):
    """Subcommands named as `module:attribute`, here or in other packages' entry points."""

    def __init__(
        self,
        *args: Any,
        built_in: Mapping[str, str] | None = None,
        entry_group: str = "",
        sections: Mapping[str, Sequence[str]] | None = None,
        rest: str = "Commands",
        **kwargs: Any,
    ) -> None:
        """`--help` lists the `sections` first, and then all other commands under the heading `rest`."""
        super().__init__(*args, **kwargs)
        self._built_in, self._entry_group = built_in or {}, entry_group
        self._sections, self._rest = sections or {}, rest

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self._added(), *self._built_in, *self.commands})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        location = self._built_in.get(cmd_name) or self._added().get(cmd_name)
        try:
            return pkgutil.resolve_name(location) if location else None
        except ModuleNotFoundError as error:
            return _not_installed(cmd_name, error)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not (ctx.resilient_parsing or args[0].startswith("-") or self.get_command(ctx, args[0])):
            near = difflib.get_close_matches(args[0].lower(), self.list_commands(ctx), n=1)
            ctx.fail(f"No such command {args[0]!r}." + "".join(f" Did you mean {name!r}?" for name in near))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Each with its whole first sentence, where click would cut it off."""
        placed = {name for names in self._sections.values() for name in names}
        others = [name for name in self.list_commands(ctx) if name not in placed]
        for heading, names in {**self._sections, self._rest: others}.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            if rows := [
                (name, each.get_short_help_str(200)) for name, each in commands if each and not each.hidden
            ]:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def _added(self) -> dict[str, str]:
        from importlib.metadata import entry_points  # slow, and daily commands do not need it

        return {entry.name: entry.value for entry in entry_points(group=self._entry_group)}


def _not_installed(name: str, error: ModuleNotFoundError) -> click.Command:
    """Stands in for a command that cannot be imported, so that the list of commands still prints."""

    def refuse() -> None:
        raise click.ClickException(what_to_install(error.name))

    return click.Command(
        name,
        callback=refuse,
        help="Not installed here. Run it to see what it needs.",
        add_help_option=False,
        context_settings={"ignore_unknown_options": True, "allow_extra_args": True},
    )
