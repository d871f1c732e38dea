"""Turns gazekey on and off in PAM, through Debian's pam-auth-update."""

import os
import shutil
import subprocess

from gazekey.common.errors import GazekeyError
from gazekey.setup.pam_files import Mode, PamFiles

PROFILES = {
    Mode.FIRST_FACTOR: "gazekey",
    Mode.SECOND_FACTOR_OFF_SCREENS: "gazekey-second-factor-off-screens",
    Mode.SECOND_FACTOR: "gazekey-second-factor",
}
CONFIRM = "gazekey-confirm"


def enable(mode: Mode, files: PamFiles) -> None:
    """In one call, so that there is no moment with less than either mode."""
    others = (name for each, name in PROFILES.items() if each is not mode)
    _update("--disable", *others, "--enable", PROFILES[mode], CONFIRM)
    if files.shared_mode() is not mode:
        raise GazekeyError(
            f"pam-auth-update left {files.shared} alone, because it was edited by hand. See pam_gazekey(8)."
        )


def disable(files: PamFiles) -> None:
    _update("--disable", *PROFILES.values(), CONFIRM)
    if files.module_lines(files.shared):
        raise GazekeyError(f"{files.shared} was edited by hand. Remove its pam_gazekey.so lines.")


def _update(*words: str) -> None:
    if not (tool := shutil.which("pam-auth-update", path="/usr/sbin:/sbin")):
        raise GazekeyError("This system has no pam-auth-update. Edit PAM by hand, as pam_gazekey(8) shows.")
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    if subprocess.run([tool, *words], env=environment, check=False).returncode:
        raise GazekeyError("pam-auth-update failed.")
