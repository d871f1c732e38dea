"""`gazekey key`."""

import os
import subprocess

import click

from gazekey.common.errors import BadInputError, GazekeyError
from gazekey.common.output import json_option, report
from gazekey.common.settings import system_settings
from gazekey.setup.key_check import check_key
from gazekey.store.keys import Handover
from gazekey.store.sealing import give_up_locked_key, hand_over
from gazekey.store.tpm import Tpm


@click.group()
def key() -> None:
    """Manage the key that encrypts the templates."""


@key.command(hidden=True)
def unseal() -> None:
    """For gazekey-key.service: seal the key if it is plain, and unseal it for the engine."""
    _require_root()
    settings = system_settings()
    hand_over(settings.state, Handover(settings.runtime), Tpm())
    click.echo(f"key: {check_key(settings.runtime)[1]}")


@key.command()
@click.confirmation_option(prompt="Enrolments that the TPM does not unlock will be deleted. Go on?")
@json_option
def reset(as_json: bool) -> None:
    """Give up a key that the TPM no longer unseals. Enrolments made since are kept."""
    _require_root()
    settings = system_settings()
    handover = Handover(settings.runtime)
    _systemctl("restart")  # one more try, and the report is then of this moment
    if not handover.report().state.is_locked:
        raise BadInputError("The key is not locked, so there is nothing to reset.")
    _systemctl("stop")
    try:
        uids = give_up_locked_key(settings.state, handover, Tpm())
    finally:
        _systemctl("restart")
    lines = [f"The user with uid {uid} must enrol again: sudo gazekey enroll --user NAME" for uid in uids]
    report(as_json, {"must_enrol": uids}, ["The store has a new key.", *lines])


def _require_root() -> None:
    if os.geteuid() != 0:
        raise BadInputError("Only root can do this. Run it with sudo.")


def _systemctl(verb: str) -> None:
    if subprocess.run(["systemctl", verb, "gazekey.service"], check=False).returncode:
        raise GazekeyError(f"This failed: systemctl {verb} gazekey.service")
