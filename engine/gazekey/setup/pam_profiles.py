"""Turns gazekey on and off in PAM, through Debian's pam-auth-update."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from gazekey.common.errors import GazekeyError

STACK = Path("/etc/pam.d/common-auth")
FIRST_FACTOR, SECOND_FACTOR, CONFIRM = "gazekey", "gazekey-second-factor", "gazekey-confirm"
SECOND_FACTOR_GROUP = "gazekey-second-factor"


def enable(*, second_factor: bool) -> None:
    on, off = (SECOND_FACTOR, FIRST_FACTOR) if second_factor else (FIRST_FACTOR, SECOND_FACTOR)
    _update("--disable", off)
    _update("--enable", on, CONFIRM)
    if not module_lines():
        raise GazekeyError(
            f"pam-auth-update left {STACK} alone, because it was edited by hand. See pam_gazekey(8)."
        )


def disable() -> None:
    _update("--disable", FIRST_FACTOR, SECOND_FACTOR, CONFIRM)
    if module_lines():
        raise GazekeyError(f"{STACK} was edited by hand. Remove its pam_gazekey.so lines.")


def module_lines(*stacks: Path) -> list[str]:
    text = "\n".join(stack.read_text(errors="replace") for stack in stacks or [STACK])
    lines = re.sub(r"#.*", "", text).replace("\\\n", " ").splitlines()  # a backslash continues a line
    return [line for line in lines if "pam_gazekey.so" in line]


def _tool() -> str | None:
    return shutil.which("pam-auth-update", path="/usr/sbin:/sbin")


def _update(*words: str) -> None:
    if not (tool := _tool()):
        raise GazekeyError("This system has no pam-auth-update. Edit PAM by hand, as pam_gazekey(8) shows.")
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    if subprocess.run([tool, *words], env=environment, check=False).returncode:
        raise GazekeyError("pam-auth-update failed.")
