"""What an attack is. A tester's own is a dataclass that derives from `Attack`."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeAlias

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.recordings.recording import Recording
from gazekey_attacks.plain import plain
from gazekey_sim.actors import Setting
from gazekey_sim.signal_visit import Gaze, SignalVisit
from gazekey_sim.video.webcam import Scene

if TYPE_CHECKING:
    from gazekey_attacks.context import AttackContext

Arrival: TypeAlias = Literal["gap", "no-gap", "cut"]


class Role(StrEnum):
    OWNER = "genuine"
    STRANGER = "zero-effort"
    ATTACK = "attack"


class Signal(NamedTuple):
    gaze: Gaze
    face: Callable[[], Array] | None = None  # gives an embedding; None is a flawless copy of the victim's


@dataclass(frozen=True)
class Span:
    """The numbers that a search may try for a setting. `log` spreads them evenly over orders of size."""

    low: float
    high: float
    log: bool = False

    def __post_init__(self) -> None:
        if not self.low < self.high:
            raise BadInputError("low must be less than high.")
        if self.log and self.low <= 0:
            raise BadInputError("with log, low must be above 0.")


@dataclass(frozen=True)
class Attack:
    """Its fields are its settings in a campaign file. It runs at the levels whose method it defines."""

    role: ClassVar[Role] = Role.ATTACK
    blind: ClassVar[bool] = False  # never looks at the dot
    chooses_face: ClassVar[bool] = False  # needs `plot.faces` at every level
    search_ranges: ClassVar[Mapping[str, Span]] = {}  # what `campaign search` tries unless told otherwise

    condition: str = field(default="ordinary", kw_only=True)  # the room and the camera, at video level
    arrival: Arrival = field(default="gap", kw_only=True)  # how it takes the owner's place in a session

    def attacker(self, plot: "AttackContext") -> int | None:
        """Who sat down, once the attempt is over. Intervals allow for people who are tried repeatedly."""
        return None if self.blind or not plot.took_part else plot.stranger

    def scene(self, plot: "AttackContext", setting: Setting) -> Scene:
        """What stands before the camera, at video and PAM level."""
        raise NotImplementedError

    def signal(self, plot: "AttackContext", visit: SignalVisit) -> Signal:
        """What the camera would measure in a login at signal level."""
        raise NotImplementedError

    def eyes(self, plot: "AttackContext", seconds: float) -> Recording:
        """What the eye tracker records in a watched session."""
        raise NotImplementedError

    def objection(self, level: str, strangers: int) -> str | None:
        """Why it cannot run with these settings, so that the file is refused before any work."""
        return None

    def defines(self, method: str) -> bool:
        return getattr(type(self), method) is not getattr(Attack, method)

    def settings(self) -> dict[str, Any]:
        return dict(plain(self))

    def about(self) -> str:
        return " ".join(inspect.cleandoc(self.__doc__ or "").partition("\n\n")[0].split())
