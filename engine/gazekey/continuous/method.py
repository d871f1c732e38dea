"""What every method of telling people apart by their eye movements offers."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from gazekey.common.arrays import Array
from gazekey.recordings.recording import Recording

Profile = TypeVar("Profile")


class Method(Protocol[Profile]):
    @property
    def threshold(self) -> float:
        """A score at or above it is accepted."""

    def enrol(self, recording: Recording, person: str = "") -> Profile:
        """Raises BadInputError, with the reason, if the recording holds too little."""

    def score(self, profiles: Sequence[Profile], recording: Recording, ends: Array, window: float) -> Array:
        """Profiles x windows, each covering (end - window, end] on the recording's clock.

        Higher is more alike. NaN marks a window that cannot be scored.
        """
