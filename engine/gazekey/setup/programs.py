"""Runs the system's own programs, and works in a user's files with that user's rights."""

import contextlib
import os
import pwd
import subprocess
from collections.abc import Iterator
from pathlib import Path

from gazekey.common.errors import GazekeyError

SECONDS = 120  # systemd gives a service 90 to start


def run(*command: str) -> str:
    """Returns what it printed."""
    try:
        done = subprocess.run(command, check=False, capture_output=True, text=True, timeout=SECONDS)
    except subprocess.TimeoutExpired as error:
        raise GazekeyError(f"This does not end: {' '.join(command)}") from error
    if done.returncode:
        raise GazekeyError(f"This failed: {' '.join(command)}. {done.stderr.strip()}".strip())
    return done.stdout


def run_in_session(user: pwd.struct_passwd, *command: str) -> str:
    """As the user and on their session's bus, so that a running desktop hears of a change."""
    runtime = Path(f"/run/user/{user.pw_uid}")
    if os.geteuid() == user.pw_uid:
        return run(*command)
    if os.geteuid() != 0:
        raise GazekeyError(f"Only root can read the settings of {user.pw_name}.")
    become = ("setpriv", f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--init-groups", "--reset-env")
    if (runtime / "bus").is_socket():
        bus = ("env", f"XDG_RUNTIME_DIR={runtime}", f"DBUS_SESSION_BUS_ADDRESS=unix:path={runtime}/bus")
        return run("setsid", "--wait", *become, *bus, *command)
    return run("setsid", "--wait", *become, "dbus-run-session", *command)


@contextlib.contextmanager
def rights_of(user: pwd.struct_passwd) -> Iterator[None]:
    """Root must not follow a link that the user has laid in their own home."""
    if os.geteuid() != 0:
        yield
        return
    groups, gid = os.getgroups(), os.getegid()
    os.setgroups([])
    os.setegid(user.pw_gid)
    os.seteuid(user.pw_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(gid)
        os.setgroups(groups)
