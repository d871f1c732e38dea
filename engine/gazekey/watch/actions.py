"""What the watch loop asks of its driver. `results` has the answers."""

from dataclasses import dataclass, field
from typing import TypeAlias

from gazekey.common.arrays import Array


@dataclass(frozen=True)
class CheckFace:
    """Run a `FaceCheck`. Answer `FaceSeen` or `CameraFailed`."""

    threshold: float
    await_motion: bool = False  # keep the camera on until the eyes move, or time is up
    earlier_eyes: Array | None = field(default=None, compare=False)  # from the last `FaceSeen` of the owner


@dataclass(frozen=True)
class ReadEyes:
    """Feed the tracker's new samples to the `EyeWatch`. Answer `EyesSeen`."""

    restart: bool = False  # first forget the evidence so far
    learn: bool = False  # and let the profile learn from what follows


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


Action: TypeAlias = CheckFace | ReadEyes | CloseTracker | AskForDot | AskForPassword | Lock | RepeatLock
