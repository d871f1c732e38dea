"""What PAM asks, and how root's PAM files say to ask it."""

import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gazekey.common.bus_names import SYSTEM_BUS
from gazekey.common.errors import BadInputError
from gazekey.common.pam_names import ARGUMENTS, POLKIT


@dataclass(frozen=True)
class Options:
    bus: str = SYSTEM_BUS
    engine_uid: int | None = None
    terminal: str | None = None
    confirm: bool = False
    second_factor: bool = False

    @classmethod
    def parse(cls, words: Sequence[str]) -> "Options":
        values = dict(word.partition("=")[::2] for word in words)
        if unknown := values.keys() - ARGUMENTS:
            raise BadInputError(f"pam_gazekey has no argument {min(unknown)!r}.")
        if not values.get("engine_uid", "0").isdecimal():
            raise BadInputError("pam_gazekey's engine_uid must be a number.")
        return cls(
            bus=values.get("bus", cls.bus),
            engine_uid=int(values["engine_uid"]) if "engine_uid" in values else None,
            terminal=values.get("terminal"),
            confirm="confirm" in words,
            second_factor="second_factor" in words,
        )


@dataclass(frozen=True)
class Request:
    user: str
    uid: int
    pid: int
    service: str
    tty: str
    remote_host: str
    silent: bool = False

    @property
    def requester(self) -> list[int | str]:
        """A socket gives its peer's effective uid, which is root's for anybody's pkexec."""
        uid = int(_about(self.pid, "Uid") or 0) if self.uid == 0 else self.uid
        return [uid, self.pid, self.service, self.tty, self.remote_host]

    @property
    def title(self) -> str:
        return f"{self.service} is asking for {self.user}"

    def is_gnome_dialog(self) -> bool:
        """It opens at PAM's first word, covers every window, takes every key and ignores an empty answer."""
        programs = (_about(pid, "Name") for pid in (self.pid, _about(self.pid, "PPid")))
        return self.service == POLKIT and "gnome-shell" in programs

    def reads_a_terminal(self) -> bool:
        """Whether the program that called PAM does."""
        with contextlib.suppress(OSError):
            return str(Path(f"/proc/{os.getppid()}/fd/0").readlink()).startswith(
                ("/dev/pts/", "/dev/tty", "/dev/console")
            )
        return False


def _about(pid: int | str, field: str) -> str:
    """The first word of a line of the process's status, or nothing if it has gone."""
    with contextlib.suppress(OSError):
        status = Path(f"/proc/{pid}/status").read_bytes()
        if found := re.search(rb"(?m)^%b:\t(\S+)" % field.encode(), status):
            return found[1].decode(errors="replace")
    return ""
