"""What the watch loop asks of its driver. `results` has the answers."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class CheckFace:
    """Show the camera's next frame to the `FaceWatch`. Answer `FaceSeen` or `CameraFailed`."""

    identify: bool = False
    eyes: bool = False  # look for them to blink or move
    relief: bool = False  # look for the nose to move against the face
    restart: bool = False  # first forget the earlier frames


@dataclass(frozen=True)
class CheckLight:
    """Let the `FaceWatch` run a `LightCheck`. Answer `LightSeen`, `NoVeil` or `CameraFailed`."""

    opacity: float


@dataclass(frozen=True)
class CloseCamera:
    """Until the next `CheckFace`."""


@dataclass(frozen=True)
class ReadEyes:
    """Feed the tracker's new samples to the `EyeWatch`. Answer `EyesSeen`."""

    restart: bool = False  # first forget the evidence so far
    learn: bool = False  # and let the profile learn from what follows
    adapt: bool = False  # or learn for this watch alone: a password does not say whose eyes follow


@dataclass(frozen=True)
class CloseTracker:
    """Until the next `ReadEyes`. The profile stops learning."""


@dataclass(frozen=True)
class AskForDot:
    """Answer `AttemptBegan` at the key, then `DotPassed` or `DotFailed`. Silence ends in a lock."""


@dataclass(frozen=True)
class AskForPassword:
    """Answer `PasswordGiven`. Silence ends in a lock."""


@dataclass(frozen=True)
class Lock:
    """Answer `LockTried`."""


@dataclass(frozen=True)
class RepeatLock:
    """Lock a session that is said to be locked already. There is no answer."""


Action: TypeAlias = (
    CheckFace
    | CheckLight
    | CloseCamera
    | ReadEyes
    | CloseTracker
    | AskForDot
    | AskForPassword
    | Lock
    | RepeatLock
)
