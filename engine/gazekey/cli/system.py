"""`gazekey setup` and `gazekey doctor`."""

import os
from pathlib import Path

import click

from gazekey.cli.daily import BRIEFING, LOGIN_BRIEFING, brief, user_option
from gazekey.cli.models import folder_type
from gazekey.cli.remote import START_SECONDS, ask, ask_with_dot, open_terminal
from gazekey.common.errors import BadInputError
from gazekey.common.outcome import Outcome
from gazekey.common.output import json_option, report
from gazekey.common.settings import SANDBOX_VARIABLE, settings_file, system_settings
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
    "--second-factor/--no-second-factor",
    default=None,
    help="Ask for gaze besides the password, except on the console.  [default: as it is now]",
)
@click.option(
    "--password-at-screens/--no-password-at-screens",
    default=None,
    help="In that mode, whether login and lock screens take the password alone, or refuse you.",
)
@click.option("--dry-run", is_flag=True, help="List the steps, and change nothing.")
@click.option("--undo", is_flag=True, help="Take gazekey out of PAM and the screens. Your enrolment is kept.")
@click.option("--upgrade", is_flag=True, help="Only bring the models up to date, as the package does.")
@json_option
def setup(
    user: str,
    cameras: tuple[Path, ...],
    models_from: Path | None,
    second_factor: bool | None,
    password_at_screens: bool | None,
    dry_run: bool,
    undo: bool,
    upgrade: bool,
    as_json: bool,
) -> None:
    """Take this machine from installed to a first gaze login.

    It gets the models, picks the camera, enrols you and runs a trial. Only then does it turn gaze on, at the
    lock and login screens and in PAM.
    """
    from gazekey.setup import pam_profiles
    from gazekey.setup.pam_files import Mode, PamFiles
    from gazekey.setup.pam_warnings import troubles
    from gazekey.setup.screens.installed import InstalledScreens
    from gazekey.setup.setup import Setup, Step, choose_mode
    from gazekey.setup.upgrade import upgrade_models

    files = PamFiles.from_environment() if dry_run else PamFiles()
    screens = InstalledScreens(user)

    def enrolled() -> bool:
        listed = ask("List", user).details
        return listed.get("looks") != listed.get("outdated")

    def enrol() -> Outcome:
        brief(user, BRIEFING)
        return ask_with_dot(f"gazekey: enrolling {user}", "Enroll", user, "", False)

    def try_login() -> Outcome:
        brief(user, f"Now try it once, at the pace of a login.\n{LOGIN_BRIEFING}")
        return ask_with_dot(f"gazekey: trial for {user}", "Trial", user)

    def take_out() -> str:
        pam_profiles.disable(files)
        return "Done."

    def check_pam() -> str:
        return " ".join(f"WARNING: {message} Fix: {fix}." for message, fix in troubles(files)) or "Sound."

    if undo:
        steps = [
            Step("Take gazekey off the lock and login screens", lambda: "\n".join(screens.turn_off())),
            Step("Take gazekey out of PAM", take_out),
        ]
    elif upgrade:
        steps = [
            Step("Check gazekey's lines in PAM", check_pam),
            Step("Get the models", lambda: upgrade_models(system_settings().models, models_from)),
        ]
    else:
        current = files.mode()
        mode = choose_mode(current, second_factor, password_at_screens)
        plan = Setup(user, cameras, models_from, mode, files, screens, enrolled, enrol, try_login)
        settled = current is Mode.SECOND_FACTOR and files.needs_gaze(user)
        plan.require_way_in(screens_may_refuse=settled or password_at_screens is False)
        steps = plan.steps()
    if os.geteuid() != 0 and not dry_run:
        raise BadInputError("This changes the system. Run: sudo gazekey setup")
    for number, step in enumerate(steps, 1):
        click.echo(printable(f"{number}. {step.title}"), err=as_json)
        if not dry_run:
            for line in step.run().splitlines():
                click.echo(printable(f"   {line}"), err=as_json)
    if as_json or dry_run:
        report(
            as_json, {"steps": [step.title for step in steps], "done": not dry_run}, ["Nothing was changed."]
        )


@click.command()
@user_option
@json_option
def doctor(user: str, as_json: bool) -> None:
    """Check each link from PAM to the camera, and say how to mend it."""
    from gazekey.setup.doctor import examine
    from gazekey.setup.pam_files import PamFiles
    from gazekey.setup.screens.installed import InstalledScreens

    def terminal() -> str:
        with open_terminal("") as opened:
            return "a terminal of about {:.0f} by {:.0f} mm".format(*opened.area)

    files = PamFiles.from_environment()
    screens = None if SANDBOX_VARIABLE in os.environ else InstalledScreens(user)
    findings = list(
        examine(settings_file(), lambda: ask("Status", user, seconds=START_SECONDS), terminal, files, screens)
    )
    lines = []
    for link, ok, message, fix in findings:
        lines.append(f"{'ok' if ok else 'FAIL':<6}{link:<10}{message}")
        if fix and not ok:
            lines.append(f"{'':<6}{'fix:':<10}{fix}")
    healthy = all(finding.ok for finding in findings)
    report(as_json, {"ok": healthy, "findings": [finding._asdict() for finding in findings]}, lines)
    raise click.exceptions.Exit(0 if healthy else 1)
