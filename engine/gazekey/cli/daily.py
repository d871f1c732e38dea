"""`gazekey enroll`, `verify`, `list`, `delete` and `status`."""

import sys
import time

import click

from gazekey.bus.client import this_process
from gazekey.cli.output import json_option
from gazekey.cli.remote import START_SECONDS, ask, ask_with_dot, default_user, finish

user_option = click.option("--user", default=default_user, help="Only root may name another.  [default: you]")

BRIEFING = """\
Enrolment takes 21 seconds. Make this window as large as you can, and sit as you usually do.
First follow the dot with your eyes. Then keep looking at it while you turn your head a little:
left, right, up and down, as the screen says."""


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
@json_option
def verify(user: str, as_json: bool) -> None:
    """Try a login. It unlocks nothing, but a failure counts."""
    finish(ask_with_dot(f"gazekey: trial for {user}", "Verify", user, this_process()), as_json)


@click.command("list")
@user_option
@json_option
def list_looks(user: str, as_json: bool) -> None:
    """Name the enrolled looks."""
    outcome = ask("List", user, seconds=START_SECONDS)
    looks = outcome.details.get("looks")
    finish(outcome, as_json, looks if isinstance(looks, list) else None)


@click.command()
@click.argument("look", default="")
@user_option
@click.option("--all", "everything", is_flag=True, help="Delete every look, and the eye movements.")
@json_option
def delete(look: str, user: str, everything: bool, as_json: bool) -> None:
    """Delete one look, or all."""
    if bool(look) == everything:
        raise click.UsageError("Name one look, or pass --all.")
    finish(ask("Delete", user, look), as_json)


@click.command()
@user_option
@json_option
def status(user: str, as_json: bool) -> None:
    """Say whether gaze would work now, and if not, why."""
    outcome = ask("Status", user, seconds=START_SECONDS)
    lines = [outcome.message]
    if "failures" in outcome.details:
        lines.append("Failed attempts: {failures} of {max_failures}.".format_map(outcome.details))
    if "watch" in outcome.details:
        lines.append(f"Watch: {outcome.details['watch']}.")
    if outcome.details.get("tracker_enrolled"):
        lines.append("Eye movements are enrolled.")
    if isinstance(due := outcome.details.get("password_due_at"), float):
        lines.append(f"The password is due by {time.strftime('%Y-%m-%d %H:%M', time.localtime(due))}.")
        lines.append(
            "A password resets both in sudo, su or login, but not in a locker that runs without root."
        )
    finish(outcome, as_json, lines)
