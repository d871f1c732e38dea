"""When one request's tints left the engine, and when its display says that it showed them."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator

from gazekey.auth.tints import TintSent, TintShown

SAME_CLOCK_SECONDS = 3  # a camera that is further behind keeps a time of its own, as a simulated one does


class TintTimes:
    """The event loop fills it, and the camera's thread empties it."""

    def __init__(self, drawer: str) -> None:
        self.drawer = drawer  # the connection that the tints go to
        self._loop = asyncio.get_running_loop()
        self._waiting = deque[TintSent | TintShown]()
        self._sent = 0
        self._unreported: set[int] = set()

    def sending(self) -> None:
        """Just before each tint's signal, which takes the same way through the event loop."""
        self._loop.call_soon_threadsafe(self._note_sent)

    def shown(self, report: TintShown) -> None:
        """Once for each tint, and only after it was sent."""
        if report.number in self._unreported:
            self._unreported.remove(report.number)
            self._waiting.append(report)

    def take(self, camera_time: float) -> Iterator[TintSent | TintShown]:
        is_same_clock = 0 <= time.monotonic() - camera_time < SAME_CLOCK_SECONDS
        while self._waiting:
            report = self._waiting.popleft()
            if is_same_clock:
                yield report

    def _note_sent(self) -> None:
        self._waiting.append(TintSent(self._sent, time.monotonic()))
        self._unreported.add(self._sent)
        self._sent += 1
