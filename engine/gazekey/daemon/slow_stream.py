"""The camera as a watch holds it: open between frames, so that its lamp is steady."""

import contextlib
import math
import time
from collections.abc import Sequence
from pathlib import Path

from gazekey.common.arrays import Image
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Status
from gazekey.sensors.camera import Camera
from gazekey.sensors.choose import open_camera
from gazekey.sensors.openings import Openings
from gazekey.watch.face_watch import FPS

YIELD_SECONDS = 7.0  # for another program to take the camera; chosen to end before the watch warns
YIELDS_APART_SECONDS = 30.0  # so that opening the node over and over cannot blind the watch


class SlowStream:
    """For one thread at a time."""

    def __init__(self, socket_uid: int) -> None:
        self._socket_uid = socket_uid
        self._opened = contextlib.ExitStack()
        self._open: tuple[Sequence[Path], Camera, Openings] | None = None
        self._yielded_at = -math.inf

    def read(self, cameras: Sequence[Path]) -> tuple[Image, float]:
        """The next frame and its time. Refuses as busy while the camera is left to another program."""
        since_yield = time.monotonic() - self._yielded_at
        if self._open and self._open[2].any() and since_yield >= YIELDS_APART_SECONDS:
            self._yielded_at, since_yield = time.monotonic(), 0
        try:
            if since_yield < YIELD_SECONDS:
                raise RefusedError("The camera is left to another program.", Status.BUSY)
            at, image = self._camera(cameras).read(math.inf)
        except BaseException:
            self.close()
            raise
        assert image is not None
        return image, at

    def close(self) -> None:
        self._open = None
        self._opened.close()

    def _camera(self, cameras: Sequence[Path]) -> Camera:
        if self._open is None or self._open[0] != cameras:
            self.close()
            camera = self._opened.enter_context(
                contextlib.closing(open_camera(cameras, self._socket_uid, FPS))
            )
            self._open = cameras, camera, self._opened.enter_context(contextlib.closing(Openings(cameras)))
        return self._open[1]
