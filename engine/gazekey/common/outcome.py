"""How a request ends. No NumPy: the PAM client imports this."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple, TypeAlias

Detail: TypeAlias = bool | int | float | str | list[str]


class Status(StrEnum):
    MATCH = "match"  # the only one that grants access
    NO_MATCH = "no-match"
    OK = "ok"
    NO_FACE = "no-face"
    POOR = "poor"
    CANCELLED = "cancelled"
    BUSY = "busy"
    NO_CAMERA = "no-camera"
    NO_DISPLAY = "no-display"
    NOT_ENROLLED = "not-enrolled"
    OUTDATED = "outdated"
    NOT_WATCHING = "not-watching"
    DAMAGED = "damaged"
    NO_SPACE = "no-space"
    PASSWORD_DUE = "password-due"
    DENIED = "denied"
    INVALID = "invalid"
    ERROR = "error"


class Outcome(NamedTuple):
    status: Status
    message: str
    details: Mapping[str, Detail] = {}

    @property
    def words(self) -> str:
        """The message, and what a failure has cost. At no tries left, the message says so itself."""
        left = self.details.get("tries_left")
        return f"{self.message} ({left} {'try' if left == 1 else 'tries'} left)" if left else self.message
