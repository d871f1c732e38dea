"""`gazekey enroll`, `verify`, `list`, `delete` and `status`."""

import os
import sys
import time
from pathlib import Path

import click

from gazekey.bus.client import this_process
from gazekey.cli.remote import START_SECONDS, ask, ask_with_dot, default_user, finish
from gazekey.common.errors import GazekeyError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.output import json_option
from gazekey.common.text import printable

user_option = click.option("--user", default=default_user, help="Only root may name another.  [default: you]")

BRIEFING = """\
Enrolment takes 21 seconds, and the screen will change between green and violet about four times
a second. Make this window as large as you can, and sit as you usually do.
First follow the dot with your eyes. Then keep looking at it while you turn your head a little:
left, right, up and down, as the screen says."""
CONSENT = """\
This saves video of {}'s face and their face template, unencrypted, in {}.
Whoever gets the file can study both. Does the person at the camera agree?"""


def wait_for_key(briefing: str) -> None:
    if sys.stdin.isatty():
        click.echo(briefing, err=True)
        click.pause("Press any key to start.", err=True)


@click.command()
@user_option
@click.option("--add", is_flag=True, help="Keep the looks you have: for glasses, or another camera.")
@click.option("--name", default="", help="What to call this look.")
@click.option("--tracker", is_flag=True, help="Record your eye movements instead, for `watch`.")
@click.option("--seconds", type=click.IntRange(5, 120), default=60, help="How long, with --tracker.")
@json_option
def enroll(user: str, add: bool, name: str, tracker: bool, seconds: int, as_json: bool) -> None:
    """Record your face and eyes. Without --add, a good result replaces all your looks."""
    wait_for_key(f"Read or work as you usually do for {seconds} seconds." if tracker else BRIEFING)
    if tracker:
        finish(ask("EnrollEyes", user, seconds), as_json)
    finish(ask_with_dot(f"gazekey: enrolling {user}", "Enroll", user, name, add), as_json)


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
    """Try a login. It unlocks nothing, but a failure counts."""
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
    """Name the enrolled looks."""
    outcome = ask("List", user, seconds=START_SECONDS)
    looks, outdated = _names(outcome, "looks"), _names(outcome, "outdated")
    note = "  (from an older gazekey, and not used. Run: gazekey enroll)"
    finish(outcome, as_json, [look + note * (look in outdated) for look in looks])


def _names(listed: Outcome, kind: str) -> list[str]:
    names = listed.details.get(kind)
    return names if isinstance(names, list) else []


@click.command()
@click.argument("look", default="")
@user_option
@click.option("--all", "everything", is_flag=True, help="Delete every look, and the eye movements.")
@json_option
def delete(look: str, user: str, everything: bool, as_json: bool) -> None:
    """Delete one look, or all."""
    if bool(look) == everything:
        raise click.UsageError("Name one look, or pass --all.")
    _require_way_in(user, look)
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


@click.command()
@user_option
@json_option
def status(user: str, as_json: bool) -> None:
    """Say whether gaze would work now, and if not, why."""
    outcome = ask("Status", user, seconds=START_SECONDS)
    lines = [outcome.message]
    if (models := outcome.details.get("models", outcome.message)) != outcome.message:
        lines.append(str(models))
    if "failures" in outcome.details:
        lines.append("Failed attempts: {failures} of {max_failures}.".format_map(outcome.details))
    if outcome.details.get("outdated") and outcome.status is not Status.OUTDATED:
        lines.append("A look is from an older gazekey, and is not used. Run: gazekey enroll")
    if "watch" in outcome.details:
        lines.append(f"Watch: {outcome.details['watch']}. {outcome.details['watch_note']}".strip())
    if outcome.details.get("tracker_enrolled"):
        lines.append("Eye movements are enrolled.")
    if isinstance(due := outcome.details.get("password_due_at"), float):
        lines.append(f"The password is due by {time.strftime('%Y-%m-%d %H:%M', time.localtime(due))}.")
        lines.append(
            "A password resets both in sudo, su or login, but not in a locker that runs without root."
        )
    finish(outcome, as_json, lines)
