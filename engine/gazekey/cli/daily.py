"""`gazekey enroll`, `verify`, `list` and `delete`."""

import contextlib
import os
import sys
import time
from itertools import zip_longest
from pathlib import Path

import click

from gazekey.bus.client import this_process
from gazekey.cli.remote import START_SECONDS, ask, ask_with_dot, default_user, finish
from gazekey.common.errors import GazekeyError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.output import json_option
from gazekey.common.text import printable

user_option = click.option("--user", default=default_user, help="Only root may name another.  [default: you]")

FLICKER = """\
The screen will change between green and violet about four times a second.
If flicker troubles you, stop now with Ctrl-C."""
BRIEFING = f"""\
Enrolment takes under half a minute. Sit as you usually do, and follow the dot with your eyes.
Smile when it smiles. When an arrow shows, keep looking at the dot and turn your head that way.
{FLICKER}"""
LOGIN_BRIEFING = f"""\
Follow the dot, and smile while it does. Then turn your head the way of the arrow.
{FLICKER}"""
TRIAL = "Now one trial, at the pace of a login. Nothing is counted."
READING_SECONDS = 3
CONSENT = """\
This saves video of {}'s face and their face template, unencrypted, in {}.
Whoever gets the file can study both. Does the person at the camera agree?"""


def wait_for_key(briefing: str) -> None:
    if sys.stdin.isatty() or sys.stderr.isatty():
        click.echo(briefing, err=True)
    if sys.stdin.isatty():
        click.echo("Press any key to start.", err=True)
        click.getchar()  # click.pause would swallow Ctrl-C


def brief(user: str, briefing: str) -> None:
    """Before the dot. A window asks for a key of its own."""
    if sys.stdin.isatty() and ask("Status", user, seconds=START_SECONDS).details.get("window"):
        click.echo(f"{briefing}\nGo on in the gazekey window.", err=True)
    else:
        wait_for_key(f"{briefing}\nThe larger this terminal, the better.")


@click.command()
@user_option
@click.option("--add", is_flag=True, help="Keep the looks you have: for glasses, or another camera.")
@click.option("--name", default="", help="What to call this look.")
@click.option("--tracker", is_flag=True, help="Record your eye movements instead, for `watch`.")
@click.option("--seconds", type=click.IntRange(5, 120), default=60, help="How long, with --tracker.")
@click.option("--trial/--no-trial", default=True, help="Whether to end with a login that is not counted.")
@json_option
def enroll(user: str, add: bool, name: str, tracker: bool, seconds: int, trial: bool, as_json: bool) -> None:
    """Record your face and eyes. Without --add, a good result replaces all your looks."""
    if tracker:
        wait_for_key(f"Read or work as you usually do for {seconds} seconds.")
        finish(ask("EnrollEyes", user, seconds), as_json)
    brief(user, BRIEFING)
    enrolled = ask_with_dot(f"gazekey: enrolling {user}", "Enroll", user, name, add)
    if enrolled.status is not Status.OK or not trial:
        finish(enrolled, as_json)
    if not as_json:
        click.echo(printable(enrolled.message))
    if sys.stderr.isatty():
        click.echo(TRIAL, err=True)
        time.sleep(READING_SECONDS)
    tried = ask_with_dot(f"gazekey: trial for {user}", "PracticeLogin", user)
    line = f"Trial: {tried.message}"
    if tried.status is not Status.OK:
        line += " Your look is saved. To try again: gazekey practice --login"
    details = {**enrolled.details, "trial": tried.status, "trial_message": tried.message}
    finish(enrolled._replace(details=details), as_json, [line])


@click.command()
@user_option
@click.option(
    "--record",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="DIR",
    help="Save the attempt, with video, for `gazekey evaluate attempts`. Needs sudo.",
)
@click.option("--agree", is_flag=True, help="The user has agreed to be recorded.")
@json_option
def verify(user: str, record: Path | None, agree: bool, as_json: bool) -> None:
    """Try a login, where a failure counts. It unlocks nothing.

    `gazekey practice` counts none.
    """
    if record is None:
        finish(ask_with_dot(f"gazekey: trial for {user}", "Verify", user, this_process()), as_json)
    from gazekey.capture.fetch import fetch, invoker

    if not agree:
        click.confirm(CONSENT.format(printable(user), printable(str(record))), abort=True, err=True)
    if not record.is_dir():
        record.mkdir(0o700, parents=True)
        os.chown(record, invoker(), -1, follow_symlinks=False)
    outcome = ask_with_dot(f"gazekey is RECORDING {user}", "Record", user, this_process())
    if "file" not in outcome.details:
        finish(outcome, as_json)
    saved = record / f"attempt-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}.zip"
    fetch(Path(str(outcome.details["file"])), saved)
    outcome = outcome._replace(details={**outcome.details, "file": str(saved)})
    finish(outcome, as_json, [outcome.message, f"Saved {saved}"])


@click.command("list")
@user_option
@json_option
def list_looks(user: str, as_json: bool) -> None:
    """Show each look, with its date, camera and quality."""
    outcome = ask("List", user, seconds=START_SECONDS)
    looks, outdated = _names(outcome, "looks"), _names(outcome, "outdated")
    columns = [looks, *(_names(outcome, kind) for kind in ("dates", "qualities", "cameras"))]
    widths = [max(map(len, column), default=0) for column in columns]
    rows = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in zip_longest(*columns, fillvalue=""))
    note = "  (from an older gazekey, and not used. Run: gazekey enroll)"
    finish(outcome, as_json, [row + note * (look in outdated) for look, row in zip(looks, rows, strict=True)])


def _names(listed: Outcome, kind: str) -> list[str]:
    names = listed.details.get(kind)
    return names if isinstance(names, list) else []


def _complete_look(ctx: click.Context, _: click.Parameter, begun: str) -> list[str]:
    with contextlib.suppress(GazekeyError):
        listed = ask("List", ctx.params.get("user") or default_user(), seconds=START_SECONDS)
        return [look for look in _names(listed, "looks") if look.startswith(begun)]
    return []


@click.command()
@click.argument("look", default="", shell_complete=_complete_look)
@user_option
@click.option("--all", "everything", is_flag=True, help="Delete every look, and the eye movements.")
@click.option("--yes", is_flag=True, help="Do not ask first. Without a terminal, nothing is asked.")
@json_option
def delete(look: str, user: str, everything: bool, yes: bool, as_json: bool) -> None:
    """Delete one look, or all."""
    if bool(look) == everything:
        raise click.UsageError("Name one look, or pass --all.")
    _require_way_in(user, look)
    if everything and not yes and sys.stdin.isatty():
        question = f"Delete every look of {printable(user)}, and the eye movements? This cannot be undone."
        click.confirm(question, abort=True, err=True)
    finish(ask("Delete", user, look), as_json)


def _require_way_in(user: str, deleted: str) -> None:
    """With no look left, a second-factor user could neither pass sudo nor enrol."""
    from gazekey.setup.pam_files import SECOND_FACTOR_GROUP, PamFiles

    if not PamFiles.from_environment().needs_gaze(user):
        return
    listed = ask("List", user)
    looks = _names(listed, "looks")
    usable = [look for look in looks if look not in _names(listed, "outdated")]
    if not deleted or [deleted] in (looks, usable):
        raise GazekeyError(
            f"Second-factor mode would then refuse {user}. Replace the looks with `gazekey enroll`, "
            f"or first leave that mode: sudo gpasswd --delete {user} {SECOND_FACTOR_GROUP}"
        )
