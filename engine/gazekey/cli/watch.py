"""`gazekey watch`."""

import os
import re
from importlib.util import find_spec

import click

from gazekey.bus.client import EngineClient, this_process
from gazekey.cli.daily import user_option
from gazekey.cli.remote import ask, call_with_dot, finish, open_terminal, reach_engine, screen_option
from gazekey.cli.status import watch_line
from gazekey.common.interrupts import run_until_signalled
from gazekey.common.outcome import Outcome, Status
from gazekey.common.output import Commands, json_option
from gazekey.common.text import printable
from gazekey.common.watch_state import MAX_PAUSE_SECONDS

UNITS = {"h": 3600, "m": 60, "s": 1}


def _duration(ctx: click.Context, parameter: click.Parameter, text: str) -> int:
    if not re.fullmatch(r"(\d{1,6}[hms]){1,3}", text := text.lower()):
        raise click.BadParameter("give a number and a unit, such as 45m or 1h30m")
    seconds = sum(int(number) * UNITS[unit] for number, unit in re.findall(r"(\d+)(\D)", text))
    if not 0 < seconds <= MAX_PAUSE_SECONDS:
        raise click.BadParameter(f"it must be over zero and at most {MAX_PAUSE_SECONDS // 3600}h")
    return seconds


duration_argument = click.argument("duration", callback=_duration)


@click.group(cls=Commands, invoke_without_command=True)
@user_option
@screen_option
@click.option("--terminal", "in_terminal", is_flag=True, help="Warn and ask here, even on a desktop.")
@json_option
@click.pass_context
def watch(ctx: click.Context, user: str, screen: str | None, in_terminal: bool, as_json: bool) -> None:
    """Keep checking who is at the screen, and lock it when unsure. Ctrl-C locks it too."""
    if ctx.invoked_subcommand:
        return
    from gazekey.display.watcher import display_watch

    title = f"gazekey: is this still {user}?"
    on_desktop = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")

    def note(line: str) -> None:
        click.echo(printable(line), err=True)

    async def run() -> Outcome:
        if in_terminal or "GAZEKEY_TERMINAL" in os.environ or not (on_desktop and find_spec("Xlib")):
            with open_terminal(title) as terminal:
                return await reach_engine(
                    lambda engine: display_watch(engine, user, terminal, terminal.say), None
                )
        from gazekey.display.window import open_window

        async with open_window(screen) as window:
            window.caption = title
            note("End the watch with `gazekey watch stop`; Ctrl-C locks the session.")
            return await reach_engine(lambda engine: display_watch(engine, user, window, note), None)

    finish(run_until_signalled(run()), as_json)


@watch.command("status")
@user_option
@json_option
def watch_status(user: str, as_json: bool) -> None:
    """Say whether a watch runs, and what it is doing."""
    found = ask("Status", user)
    if not found.details:  # a refusal
        finish(found, as_json)
    if "watch" not in found.details:
        finish(Outcome(Status.NOT_WATCHING, "No watch is running. To start one: gazekey watch"), as_json)
    details = {key: value for key, value in found.details.items() if key.startswith("watch")}
    finish(Outcome(Status.OK, watch_line(found), details), as_json)


@watch.command()
@duration_argument
@user_option
@json_option
def pause(duration: int, user: str, as_json: bool) -> None:
    """Stop watching for DURATION, as for a talk."""
    finish(_with_proof("pause the watch", "PauseWatch", user, duration, False), as_json)


@watch.command()
@duration_argument
@user_option
@json_option
def call(duration: int, user: str, as_json: bool) -> None:
    """Leave the camera to a video call for DURATION. Only an eye tracker keeps watching."""
    finish(_with_proof("free the camera", "PauseWatch", user, duration, True), as_json)


@watch.command()
@user_option
@json_option
def resume(user: str, as_json: bool) -> None:
    """End a pause or a call early."""
    finish(ask("ResumeWatch", user), as_json)


@watch.command()
@user_option
@json_option
def stop(user: str, as_json: bool) -> None:
    """End the watch without locking."""
    finish(_with_proof("stop the watch", "StopWatch", user), as_json)


def _with_proof(purpose: str, method: str, user: str, *arguments: int) -> Outcome:
    """Offers the dot first. If that does not pass, the engine asks polkit for the password."""

    async def request(engine: EngineClient) -> Outcome:
        status = await engine.call("Status", user)
        if status.status is Status.OK and "watch" in status.details:
            await call_with_dot(
                engine, f"gazekey: follow the dot to {purpose}", "Verify", user, this_process()
            )
        return await engine.call(method, user, *arguments)

    return run_until_signalled(reach_engine(request))
