"""What a driver tells the watch loop: what came of its actions, and what the owner or the desktop did."""

from dataclasses import dataclass, field
from typing import TypeAlias

from gazekey.common.arrays import Array


@dataclass(frozen=True)
class Sensors:
    """Those that have an enrolment to compare with. It starts the watch, and is sent again on a change."""

    camera: bool
    tracker: bool


@dataclass(frozen=True)
class FaceSeen:
    distance: float | None = None  # from the enrolment; None without a usable face
    live: bool = True  # every liveness check passed
    moved: bool = False  # the eyes blinked, or moved in the head
    eyes: Array | None = field(default=None, compare=False)  # their picture, which is never stored


@dataclass(frozen=True)
class CameraFailed:
    """It is unplugged, or another program has it."""


@dataclass(frozen=True)
class EyesSeen:
    present: bool = False
    suspect: bool = False  # they may be somebody else's


@dataclass(frozen=True)
class AttemptBegan:
    extra_seconds: float = 0.0  # that an extra method needs


@dataclass(frozen=True)
class DotPassed:
    """Any login by gaze, whoever asked for it."""


@dataclass(frozen=True)
class DotFailed:
    pass


@dataclass(frozen=True)
class PasswordGiven:
    """At the watch's own prompt."""


@dataclass(frozen=True)
class Paused:
    """Only for an owner who has just proved it."""

    seconds: float
    camera_only: bool = False


@dataclass(frozen=True)
class Resumed:
    """Needs no proof, so it clears no suspicion."""


@dataclass(frozen=True)
class SessionSeen:
    claims_lock: bool = False  # any of the user's programs can say so, or deny it
    on_screen: bool = True


@dataclass(frozen=True)
class LockTried:
    confirmed: bool


Result: TypeAlias = (
    Sensors
    | FaceSeen
    | CameraFailed
    | EyesSeen
    | AttemptBegan
    | DotPassed
    | DotFailed
    | PasswordGiven
    | Paused
    | Resumed
    | SessionSeen
    | LockTried
)
