"""State machines that run on a camera."""

from enum import Enum, auto
from typing import Protocol, TypeAlias

from gazekey.auth.evidence import Reason
from gazekey.common.arrays import Array
from gazekey.common.outcome import Outcome
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Dot, Guide, Hint, Progress, Smile, Tint


class Notice(Enum):
    FIRST_DRAW_NEXT = auto()  # the driver must count the attempt before it advances again


Event: TypeAlias = Dot | Hint | Tint | Guide | Smile | Progress | Notice


class Procedure(Protocol):
    """The driver passes each frame's sample to `see`, and calls `advance` after it and at `due`."""

    outcome: Outcome | None
    due: float

    def needs(self, time: float) -> Need: ...

    def see(self, sample: Sample) -> None: ...

    def advance(self, now: float) -> list[Event]: ...


class ExtraChallenge(Procedure, Protocol):
    """An extra method's part of a login. It runs last, and can only refuse."""

    @property
    def objection(self) -> Reason | None:
        """An unfinished one objects."""


class ExtraEnrolment(Procedure, Protocol):
    """An extra method's part of an enrolment."""

    @property
    def arrays(self) -> dict[str, Array]:
        """What to store with the look, once the outcome is OK."""
