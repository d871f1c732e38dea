"""The tracker's part of the watch loop: when it is next read, when it last saw eyes, and what it suspects."""

import math

from gazekey.watch.actions import Action, CloseTracker, ReadEyes
from gazekey.watch.results import EyesSeen

READ_SECONDS = 1.0  # between reads of the tracker, whose windows end a second apart


class EyeSense:
    """The evidence itself is with the driver's `EyeWatch`, which needs model files."""

    def __init__(self) -> None:
        self.seen_at = -math.inf
        self.suspect = False
        self._due = -math.inf  # infinite while a read runs
        self._next = ReadEyes()
        self._is_open = False

    def advance(self, now: float, *, wanted: bool) -> list[Action]:
        if not wanted:
            self._next = ReadEyes(self._next.restart)  # whoever sits there later must not be learned
        if not wanted and self._is_open and self._due < math.inf:
            self._is_open = False
            return [CloseTracker()]
        if not wanted or now < self._due:
            return []
        action, self._next, self._due, self._is_open = self._next, ReadEyes(), math.inf, True
        return [action]

    def see(self, now: float, eyes: EyesSeen) -> None:
        self._due = now + READ_SECONDS
        if eyes.present:
            self.seen_at = now
        self.suspect |= eyes.suspect and not self._next.restart  # that read began before the proof

    def clear(self, now: float, *, learn: bool) -> None:
        """The owner has proved to be there."""
        self.seen_at, self.suspect = now, False
        self._next = ReadEyes(restart=True, learn=learn, adapt=not learn)
