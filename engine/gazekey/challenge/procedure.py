"""State machines that run on a camera."""

from abc import ABC, abstractmethod
from enum import Enum, auto
from typing import Protocol, TypeAlias

from gazekey.challenge.sample import Need, Sample
from gazekey.outcome import Outcome, Status
from gazekey.stimulus import Dot, Hint

FACE_WAIT_SECONDS = 3.5
STEADY_FRAMES = 3


class Notice(Enum):
    FIRST_DRAW_NEXT = auto()  # the driver must count the attempt before it advances again


Event: TypeAlias = Dot | Hint | Notice


class Procedure(Protocol):
    """The driver passes each frame's sample to `see`, and calls `advance` after it and at `due`."""

    outcome: Outcome | None
    due: float

    def needs(self, time: float) -> Need: ...

    def see(self, sample: Sample) -> None: ...

    def advance(self, now: float) -> list[Event]: ...


class DotProcedure(ABC):
    """What a login and an enrolment share: no dot shows until a face is tracked."""

    def __init__(self) -> None:
        self.outcome: Outcome | None = None
        self.due = 0.0
        self._gives_up_at: float | None = None
        self._steady: list[Sample] = []
        self._begun = False

    def needs(self, time: float) -> Need:
        if self._begun:
            return self._needs(time)
        return Need.GAZE | Need.FACE if len(self._steady) >= STEADY_FRAMES - 1 else Need.GAZE

    def see(self, sample: Sample) -> None:
        if self._begun:
            self._see(sample)
        elif sample.cues is not None:
            self._steady = [*(each for each in self._steady if each.track == sample.track), sample]

    def advance(self, now: float) -> list[Event]:
        if self.outcome:
            return []
        if self._begun:
            return self._advance(now)
        if self._gives_up_at is None:
            self.due = self._gives_up_at = now + FACE_WAIT_SECONDS
            return [Hint.FOLLOW]
        if len(self._steady) >= STEADY_FRAMES and self._steady[-1].embedding is not None:
            self._begun, self.due = True, now
            return self._begin(self._steady[-1], now)
        if now >= self._gives_up_at:
            self.outcome = Outcome(
                Status.NO_FACE, "No face with open eyes was seen. Face the camera, in light."
            )
        return []

    @abstractmethod
    def _begin(self, sample: Sample, now: float) -> list[Event]: ...

    @abstractmethod
    def _needs(self, time: float) -> Need: ...

    @abstractmethod
    def _see(self, sample: Sample) -> None: ...

    @abstractmethod
    def _advance(self, now: float) -> list[Event]: ...
