"""`gazekey status`, `disable` and `enable`."""

import time
from collections.abc import Iterator

import click

from gazekey.cli.daily import user_option
from gazekey.cli.remote import START_SECONDS, ask, finish
from gazekey.common.outcome import Outcome, Status
from gazekey.common.output import json_option

STILL_SECOND_FACTOR = "Second-factor mode still asks you for gaze after the password. Only root can end that."


@click.command()
@user_option
@json_option
def status(user: str, as_json: bool) -> None:
    """Say whether gaze would work now, and if not, why."""
    outcome = ask("Status", user, seconds=START_SECONDS)
    finish(outcome, as_json, list(_lines(outcome)))


def _lines(outcome: Outcome) -> Iterator[str]:
    details = outcome.details
    yield outcome.message
    if outcome.status is Status.PASSWORD_DUE:
        yield "To turn it back on, give your password to: sudo -k true"
    if (models := details.get("models", outcome.message)) != outcome.message:
        yield str(models)
    if "failures" in details:
        yield "Failed attempts: {failures} of {max_failures}.".format_map(details)
    if isinstance(failed_at := details.get("last_failure_at"), float):
        yield f"The last attempt, at {_clock(failed_at)}, failed: {details['last_failure']}"
    if details.get("outdated") and outcome.status is not Status.OUTDATED:
        yield "A look is from an older gazekey, and is not used. Run: gazekey enroll"
    if "watch" in details:
        yield watch_line(outcome)
    if details.get("tracker_enrolled"):
        yield "Eye movements are enrolled."
    if isinstance(due := details.get("password_due_at"), float) and outcome.status is Status.OK:
        yield f"The password is due by {_clock(due)}."


def watch_line(status: Outcome) -> str:
    return f"Watch: {status.details['watch']}. {status.details['watch_note']}".strip()


def _clock(unix_time: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(unix_time))


@click.command()
@user_option
@json_option
def disable(user: str, as_json: bool) -> None:
    """Turn gaze off for your account. Your looks are kept."""
    from gazekey.setup.pam_files import PamFiles

    outcome = ask("Disable", user, seconds=START_SECONDS)
    if outcome.status is Status.OK and PamFiles.from_environment().needs_gaze(user):
        outcome = outcome._replace(message=f"{outcome.message}. {STILL_SECOND_FACTOR}")
    finish(outcome, as_json)


@click.command()
@user_option
@json_option
def enable(user: str, as_json: bool) -> None:
    """Turn gaze back on, with your password."""
    outcome = ask("Enable", user)
    if outcome.status is not Status.OK:
        finish(outcome, as_json)
    now = ask("Status", user, seconds=START_SECONDS)
    finish(outcome, as_json, [outcome.message, *([] if now.status is Status.OK else [now.message])])
