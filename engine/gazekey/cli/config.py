"""`gazekey config`."""

import json
import os

import click

from gazekey.common.errors import BadInputError
from gazekey.common.output import Commands, json_option, report
from gazekey.common.settings import KEYS, SANDBOX_VARIABLE, settings_file

key_argument = click.argument(
    "key", shell_complete=lambda _, __, begun: [k for k in KEYS if k.startswith(begun)]
)


@click.group(cls=Commands, invoke_without_command=True)
@json_option
@click.pass_context
def config(ctx: click.Context, as_json: bool) -> None:
    """Show or change the engine's settings."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(show, as_json=as_json)


@config.command()
@json_option
def show(as_json: bool) -> None:
    """Show every setting, with the defaults filled in."""
    from gazekey.setup.settings_file import current_values, named_keys

    path = settings_file()
    values, named = current_values(path), named_keys(path)
    lines = [f"# {path}"] + [
        f"{key} = {json.dumps(value, ensure_ascii=False)}{'' if key in named else '  # default'}"
        if value is not None
        else f"# {key} is not set"
        for key, value in values.items()
    ]
    report(as_json, {"file": str(path), "settings": values}, lines)


@config.command("set")
@key_argument
@click.argument("values", metavar="VALUE...", nargs=-1, required=True)
@json_option
def set_value(key: str, values: tuple[str, ...], as_json: bool) -> None:
    """Check and change one setting, and restart the engine. Needs sudo.

    Only camera takes several values. The restart locks a session that is being watched.
    """
    _change(key, values, as_json)


@config.command()
@key_argument
@json_option
def unset(key: str, as_json: bool) -> None:
    """Return one setting to its default, and restart the engine. Needs sudo."""
    _change(key, (), as_json)


def _change(key: str, words: tuple[str, ...], as_json: bool) -> None:
    from gazekey.setup.pam_files import PamFiles
    from gazekey.setup.programs import run
    from gazekey.setup.settings_file import checked, current_values, write_setting

    path, in_sandbox = settings_file(), SANDBOX_VARIABLE in os.environ
    value = checked(path, key, words, PamFiles.from_environment().mode())
    if os.geteuid() != 0 and not in_sandbox:
        raise BadInputError("This changes the system. Run it with sudo.")
    write_setting(path, key, value)
    if not in_sandbox:
        run("systemctl", "try-restart", "gazekey.service")
    now = current_values(path).get(key)
    lines = [f"{key} is not set." if now is None else f"{key} = {json.dumps(now, ensure_ascii=False)}"]
    lines += ["Each user must now enrol again."] * (key == "ma2018" and now is True)
    lines += ["The sandbox's engine keeps the settings that it started with."] * in_sandbox
    report(as_json, {"file": str(path), "settings": {key: now}}, lines)
