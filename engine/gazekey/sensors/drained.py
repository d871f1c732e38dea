"""A camera that waits for nobody. A thread drains it, so a slow reader skips frames and gets no stale one."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator

from gazekey.common.errors import CameraError
from gazekey.sensors.camera import Frame
from gazekey.sensors.peer import SILENCE_SECONDS


class DrainedCamera(ABC):
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._latest: Frame | None = None
        self._heard_at = time.monotonic()
        self._running = True
        self._thread = threading.Thread(target=self._drain, daemon=True)
        self._thread.start()

    @abstractmethod
    def _frames(self) -> Iterator[Frame | None]:
        """On the monotonic clock, while `_running`. None is a sign of life without a usable picture."""

    def read(self, until: float) -> Frame:
        with self._changed:
            stalls_at = self._heard_at + SILENCE_SECONDS
            self._changed.wait_for(
                lambda: self._latest or not self._running, min(until, stalls_at) - time.monotonic()
            )
            now = time.monotonic()
            if not self._running or now >= self._heard_at + SILENCE_SECONDS:
                raise CameraError("The camera sends no frames. Is it unplugged, or in use?")
            # A deadline gets the true time: a jump dated by an older frame would be followed too soon.
            if self._latest is None or self._latest.time >= until:
                return Frame(now, None)
            frame, self._latest = self._latest, None
            return frame

    def close(self) -> None:
        self._running = False
        self._thread.join(SILENCE_SECONDS)

    def _drain(self) -> None:
        try:
            for frame in self._frames():
                with self._changed:
                    self._heard_at, self._latest = time.monotonic(), frame or self._latest
                    self._changed.notify()
        finally:
            with self._changed:
                self._running = False
                self._changed.notify()
