"""State machines that run on a camera."""

from abc import ABC, abstractmethod
from collections import deque
from enum import Enum, auto
from typing import Protocol, TypeAlias

from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Dot, Hint, Tint

FACE_WAIT_SECONDS = 3.5
KEY_WAIT_SECONDS = 10
GUIDE_AFTER_SECONDS = 1
TOO_FAR_MM = 850
STEADY_FRAMES = 3


class Notice(Enum):
    FIRST_DRAW_NEXT = auto()  # the driver must count the attempt before it advances again


Event: TypeAlias = Dot | Hint | Tint | Notice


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
        self.awaits_key = False  # the driver clears it once the user has agreed
        self._started_at: float | None = None
        self._steady = deque[Sample](maxlen=STEADY_FRAMES)
        self._hint = Hint.NONE
        self._begun = False

    def needs(self, time: float) -> Need:
        if self._begun:
            return self._needs(time)
        ready = len(self._steady) >= STEADY_FRAMES - 1 and not self.awaits_key
        return Need.GAZE | Need.FACE if ready else Need.GAZE

    def see(self, sample: Sample) -> None:
        if self._begun:
            self._see(sample)
            return
        if self._steady and self._steady[-1].track != sample.track:
            self._steady.clear()
        if sample.cues is not None:
            self._steady.append(sample)

    def advance(self, now: float) -> list[Event]:
        if self.outcome:
            return []
        return self._advance(now) if self._begun else self._wait(now)

    def _wait(self, now: float) -> list[Event]:
        if self._started_at is None:
            self._started_at = now
            self.due = now + FACE_WAIT_SECONDS
        if self.awaits_key:
            self.due = now + FACE_WAIT_SECONDS
            if now >= self._started_at + KEY_WAIT_SECONDS:
                self.outcome = Outcome(Status.CANCELLED, "No key was pressed in the gazekey window.")
        elif len(self._steady) == STEADY_FRAMES and self._steady[-1].embedding is not None:
            self._begun, self.due = True, now
            return self._begin(self._steady[-1], now)
        elif now >= self.due:
            self.outcome = Outcome(
                Status.NO_FACE, "No face with open eyes was seen. Face the camera, in light."
            )
        before, self._hint = self._hint, self._guidance(now - self._started_at)
        return [] if self._hint is before else [self._hint]

    def _guidance(self, waited: float) -> Hint:
        if not self._steady:
            return Hint.FIT if waited > GUIDE_AFTER_SECONDS else Hint.FOLLOW
        return Hint.CLOSER if self._steady[-1].distance_mm > TOO_FAR_MM else Hint.FOLLOW

    @abstractmethod
    def _begin(self, sample: Sample, now: float) -> list[Event]: ...

    @abstractmethod
    def _needs(self, time: float) -> Need: ...

    @abstractmethod
    def _see(self, sample: Sample) -> None: ...

    @abstractmethod
    def _advance(self, now: float) -> list[Event]: ...
