"""Turns gazekey on and off in PAM, through Debian's pam-auth-update, authselect, or Arch's system-auth."""

import os
import shutil
import subprocess

from gazekey.common.errors import GazekeyError
from gazekey.common.files import write_atomically
from gazekey.setup.authselect import Authselect
from gazekey.setup.pam_files import SYSTEM_AUTH, Mode, PamFiles
from gazekey.setup.pam_stack import with_gaze, without_gaze

PROFILES = {
    Mode.FIRST_FACTOR: "gazekey",
    Mode.SECOND_FACTOR_OFF_SCREENS: "gazekey-second-factor-off-screens",
    Mode.SECOND_FACTOR: "gazekey-second-factor",
}
CONFIRM = "gazekey-confirm"


def require_supported(mode: Mode, files: PamFiles) -> None:
    """Raises what `enable` would say of this system's stack, and changes nothing."""
    if (authselect := _authselect(files)).is_in_use():
        authselect.stacks(mode)
    elif files.shared.name == SYSTEM_AUTH:
        with_gaze(_read(files), mode)


def enable(mode: Mode, files: PamFiles) -> None:
    """In one step, so that there is no moment with less than either mode."""
    if (authselect := _authselect(files)).is_in_use():
        authselect.enable(mode)
    elif files.shared.name == SYSTEM_AUTH:
        _write(files, with_gaze(_read(files), mode))
    else:
        others = (name for each, name in PROFILES.items() if each is not mode)
        _update("--disable", *others, "--enable", PROFILES[mode], CONFIRM)
    if files.shared_mode() is not mode:
        raise GazekeyError(
            f"{files.shared} was left alone, because it was edited by hand. See pam_gazekey(8)."
        )


def disable(files: PamFiles) -> None:
    if (authselect := _authselect(files)).is_in_use():
        authselect.disable()
    elif files.shared.name == SYSTEM_AUTH:
        _write(files, without_gaze(_read(files)))
    else:
        _update("--disable", *PROFILES.values(), CONFIRM)
    if files.module_lines(files.shared):
        raise GazekeyError(f"{files.shared} was edited by hand. Remove its pam_gazekey.so lines.")


def _authselect(files: PamFiles) -> Authselect:
    return Authselect(files.folders[0].with_name("authselect"))


def _read(files: PamFiles) -> str:
    return files.shared.read_text(errors="surrogateescape")


def _write(files: PamFiles, text: str) -> None:
    if text != _read(files):
        write_atomically(files.shared.resolve(), text.encode(errors="surrogateescape"), 0o644)


def _update(*words: str) -> None:
    if not (tool := shutil.which("pam-auth-update", path="/usr/sbin:/sbin")):
        raise GazekeyError("This system has no pam-auth-update. Edit PAM by hand, as pam_gazekey(8) shows.")
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    if subprocess.run([tool, *words], env=environment, check=False).returncode:
        raise GazekeyError("pam-auth-update failed.")
