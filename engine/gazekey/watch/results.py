"""What a driver tells the watch loop: what came of its actions, and what the owner or the desktop did."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Sensors:
    """Those that have an enrolment to compare with. It starts the watch, and is sent again on a change."""

    camera: bool
    tracker: bool


@dataclass(frozen=True)
class FaceSeen:
    present: bool = False  # a face, or else the head that the last face was on
    track: int | None = None  # None without a face; it changes whenever the face was lost
    broke: bool = False  # this may not be the person, or the live picture, that was there before
    jumped: bool = False  # the face was found anew or moved abruptly, as a print that takes its place does
    frozen: bool = False
    distance: float | None = None  # from the enrolment, if asked for and the face is usable
    eyes_moved: bool = False
    has_relief: bool = False


@dataclass(frozen=True)
class LightSeen:
    evidence: float | None = None  # at most 1 on average for a recording; None if the face did not stay


@dataclass(frozen=True)
class NoVeil:
    """No display can change the screen's light."""


@dataclass(frozen=True)
class CameraBusy:
    """A login has it, or it is left to another program for a moment. Nobody is seen meanwhile."""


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
class PasswordConfirmed:
    """By root, for any prompt. It counts only while the session is locked, as the lock screen's."""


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
    | LightSeen
    | NoVeil
    | CameraBusy
    | CameraFailed
    | EyesSeen
    | AttemptBegan
    | DotPassed
    | DotFailed
    | PasswordGiven
    | PasswordConfirmed
    | Paused
    | Resumed
    | SessionSeen
    | LockTried
)
