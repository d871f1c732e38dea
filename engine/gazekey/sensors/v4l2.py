"""A V4L2 camera. A thread drains it, so a slow reader skips frames and never gets a stale one."""

import contextlib
import threading
import time
from collections import deque
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from gazekey.arrays import Image
from gazekey.errors import CameraError
from gazekey.sensors.camera import Frame
from gazekey.sensors.peer import SILENCE_SECONDS

# OpenCV agrees on a format that it can convert: YUYV, MJPEG and grey among others.
WANTED = {cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FRAME_HEIGHT: 480, cv2.CAP_PROP_FPS: 30}
JPEG_FORMATS = {cv2.VideoWriter.fourcc(*name) for name in ("MJPG", "JPEG")}
UNLIT_SHARE = 0.4  # an infrared camera's lamp is off in every other frame
MAX_AGE_SECONDS = 0.5


class V4L2Camera:
    def __init__(self, device: Path) -> None:
        self._capture = cv2.VideoCapture(str(device), cv2.CAP_V4L2)
        if not self._capture.isOpened():
            raise CameraError(f"Cannot open the camera {device}. Is another program using it?")
        for setting, value in WANTED.items():
            self._capture.set(setting, value)  # the driver takes the nearest that it has
        # OpenCV would pass the last good picture off as a frame that it cannot decode.
        self._compressed = self._capture.get(cv2.CAP_PROP_FOURCC) in JPEG_FORMATS
        if self._compressed:
            self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        self._changed = threading.Condition()
        self._latest: Frame | None = None
        self._heard_at = time.monotonic()
        self._running = True
        self._thread = threading.Thread(target=self._drain, daemon=True)
        self._thread.start()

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
        levels = deque[float](maxlen=3)
        try:
            while self._running and self._capture.grab():
                if (image := self._decode()) is None:
                    continue
                levels.append(float(image[::8, ::8].mean()))
                with self._changed:
                    self._heard_at = time.monotonic()
                    if levels[-1] >= UNLIT_SHARE * max(levels):
                        self._latest = Frame(self._captured_at(self._heard_at), image)
                        self._changed.notify()
        finally:
            self._capture.release()
            with self._changed:
                self._running = False
                self._changed.notify()

    def _decode(self) -> Image | None:
        """MJPEG cameras send an empty or broken frame now and then, often as the stream starts."""
        with contextlib.suppress(cv2.error):
            image: Any = self._capture.retrieve()[1]
            if self._compressed:
                image = cv2.imdecode(image, cv2.IMREAD_COLOR)
            return None if image is None else np.asarray(image)
        return None

    def _captured_at(self, arrival: float) -> float:
        """The driver's stamp, if it is on the monotonic clock as nearly all are."""
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        return stamp if 0 <= arrival - stamp < MAX_AGE_SECONDS else arrival
