"""A camera that waits for nobody. A thread drains it, so a slow reader skips frames and gets no stale one."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator

from gazekey.common.arrays import Image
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
    def _frames(self) -> Iterator[Frame]:
        """On the monotonic clock, while `_running`. One without an image is only a sign of life."""

    def _picture(self, delivered: Image) -> Image | None:
        """Work that only a frame which is read is worth. None drops the frame."""
        return delivered

    def read(self, until: float) -> Frame:
        while (frame := self._newest(until)).image is not None:
            if (picture := self._picture(frame.image)) is not None:
                return Frame(frame.time, picture)
        return frame

    def _newest(self, until: float) -> Frame:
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
                    self._heard_at = time.monotonic()
                    self._latest = self._latest if frame.image is None else frame
                    self._changed.notify()
        finally:
            with self._changed:
                self._running = False
                self._changed.notify()
