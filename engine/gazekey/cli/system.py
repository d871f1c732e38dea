"""`gazekey setup` and `gazekey doctor`."""

import os
from pathlib import Path

import click

from gazekey.bus.client import this_process
from gazekey.cli.daily import BRIEFING, user_option, wait_for_key
from gazekey.cli.models import folder_type
from gazekey.cli.remote import START_SECONDS, ask, ask_with_dot, open_terminal
from gazekey.common.errors import BadInputError
from gazekey.common.outcome import Outcome
from gazekey.common.output import json_option, report
from gazekey.common.text import printable


@click.command()
@user_option
@click.option(
    "--camera", "cameras", multiple=True, type=Path, help="Use this device. Repeat it for an ordered list."
)
@click.option(
    "--models-from", type=folder_type, metavar="DIR", help="Copy the models from DIR; use no network."
)
@click.option(
    "--second-factor", is_flag=True, help="Ask for gaze besides the password, except on the console."
)
@click.option("--dry-run", is_flag=True, help="List the steps, and change nothing.")
@click.option("--undo", is_flag=True, help="Take gazekey out of PAM. Your enrolment is kept.")
@json_option
def setup(
    user: str,
    cameras: tuple[Path, ...],
    models_from: Path | None,
    second_factor: bool,
    dry_run: bool,
    undo: bool,
    as_json: bool,
) -> None:
    """Get the models, pick the camera, enrol, run a trial, and only then turn gaze on in PAM."""
    from gazekey.setup import pam_profiles
    from gazekey.setup.setup import Setup, Step

    def enrolled() -> bool:
        listed = ask("List", user).details
        return listed.get("looks") != listed.get("outdated")

    def enrol() -> Outcome:
        wait_for_key(BRIEFING)
        return ask_with_dot(f"gazekey: enrolling {user}", "Enroll", user, "", False)

    def try_login() -> Outcome:
        wait_for_key("Now follow the dot once, at the pace of a login.")
        return ask_with_dot(f"gazekey: trial for {user}", "Verify", user, this_process())

    def take_out() -> str:
        pam_profiles.disable()
        return "Done."

    plan = Setup(user, cameras, models_from, second_factor, enrolled, enrol, try_login)
    steps = [Step("Take gazekey out of PAM", take_out)] if undo else plan.steps()
    if os.geteuid() != 0 and not dry_run:
        raise BadInputError("This changes the system. Run: sudo gazekey setup")
    for number, step in enumerate(steps, 1):
        click.echo(printable(f"{number}. {step.title}"), err=as_json)
        if not dry_run:
            click.echo(printable(f"   {step.run()}"), err=as_json)
    if as_json or dry_run:
        report(
            as_json, {"steps": [step.title for step in steps], "done": not dry_run}, ["Nothing was changed."]
        )


@click.command()
@user_option
@json_option
def doctor(user: str, as_json: bool) -> None:
    """Check each link from PAM to the camera, and say how to mend it."""
    from gazekey.common.settings import system_settings
    from gazekey.setup.doctor import examine

    def terminal() -> str:
        with open_terminal("") as opened:
            return "a terminal of about {:.0f} by {:.0f} mm".format(*opened.area)

    pam_folder = Path(os.environ.get("GAZEKEY_PAM_CONFDIR", "/etc/pam.d"))
    findings = list(
        examine(system_settings, lambda: ask("Status", user, seconds=START_SECONDS), terminal, pam_folder)
    )
    lines = []
    for link, ok, message, fix in findings:
        lines.append(f"{'ok' if ok else 'FAIL':<6}{link:<10}{message}")
        if fix and not ok:
            lines.append(f"{'':<6}{'fix:':<10}{fix}")
    healthy = all(finding.ok for finding in findings)
    report(as_json, {"ok": healthy, "findings": [finding._asdict() for finding in findings]}, lines)
    raise click.exceptions.Exit(0 if healthy else 1)
