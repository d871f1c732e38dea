"""A private PAM folder, and logins through the real libpam against it."""

import ctypes
import functools
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import pam

SERVICE = "gazekey"

# Debian's common-auth, with a script in the place of pam_unix. So `confirm` must follow that script.
STACK = """\
auth    [success=3 auth_err=die default=ignore] {gaze}
auth    [success=ignore default=1] pam_exec.so quiet expose_authtok {folder}/check-password
auth    [default=1] {gaze} confirm after_password
auth    requisite pam_deny.so
auth    required  pam_permit.so
account required  pam_permit.so
session required  pam_permit.so
"""


def build_module(folder: Path) -> Path | None:
    """None without a compiler or PAM's headers."""
    if (library := _compiled()) is None:
        return None
    (module := folder / "pam_gazekey.so").write_bytes(library)
    return module


@functools.cache
def _compiled() -> bytes | None:
    if not shutil.which("cc"):
        return None
    with tempfile.TemporaryDirectory(prefix="gazekey-") as scratch:
        module, source = Path(scratch, "pam_gazekey.so"), files("gazekey_pam") / "pam_gazekey.c"
        command = ["cc", "-O2", "-shared", "-fPIC", "-o", str(module), str(source), "-lpam"]
        return (
            None
            if subprocess.run(command, capture_output=True, check=False).returncode
            else module.read_bytes()
        )


def write_stack(
    folder: Path, module: Path | None, arguments: str, password: str, python: str = sys.executable
) -> None:
    stock = f"pam_exec.so stdout quiet seteuid [{python}] -I -m gazekey_pam.stock"
    gaze = f"{module} [python={python}]" if module else stock
    folder.mkdir(exist_ok=True)
    (folder / SERVICE).write_text(STACK.format(gaze=f"{gaze} {arguments}", folder=folder))
    (folder / "other").write_text("auth required pam_deny.so\n")
    script = folder / "check-password"
    script.write_text(f"#!/bin/sh\n[ \"$(tr -d '\\0')\" = '{password}' ]\n")
    script.chmod(0o700)


def starter(folder: Path) -> Callable[..., int]:
    """A `pam_start` for `folder`. The Python bindings would read /etc/pam.d."""
    start = ctypes.CDLL("libpam.so.0").pam_start_confdir

    def pam_start(service: bytes, user: bytes, conversation: Any, handle: Any) -> int:
        return int(start(service, user, conversation, bytes(folder), handle))

    return pam_start


class Answer(NamedTuple):
    granted: bool
    code: int
    messages: list[str]


def log_in(folder: Path, user: str, typed: str = "") -> Answer:
    """Types the same at every prompt."""
    library = pam.PamAuthenticator()
    library.pam_start = starter(folder)
    granted = library.authenticate(user, typed, service=SERVICE)
    return Answer(granted, library.code, library.messages)
