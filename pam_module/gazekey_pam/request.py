"""What PAM asks, and how root's PAM files say to ask it."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from gazekey.common.bus_names import SYSTEM_BUS
from gazekey.common.errors import BadInputError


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
        if unknown := values.keys() - {"python", *(field.name for field in fields(cls))}:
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
        return [self.uid, self.pid, self.service, self.tty, self.remote_host]

    @property
    def title(self) -> str:
        return f"{self.service} is asking for {self.user}"

    def reads_a_terminal(self) -> bool:
        with contextlib.suppress(OSError):
            return str(Path(f"/proc/{self.pid}/fd/0").readlink()).startswith(
                ("/dev/pts/", "/dev/tty", "/dev/console")
            )
        return False
