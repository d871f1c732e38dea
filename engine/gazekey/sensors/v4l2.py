"""A V4L2 camera."""

import contextlib
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from gazekey.common.arrays import Image
from gazekey.common.errors import CameraError
from gazekey.sensors.camera import Frame
from gazekey.sensors.drained import DrainedCamera

# OpenCV agrees on a format that it can convert: YUYV, MJPEG and grey among others.
WANTED = {cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FRAME_HEIGHT: 480, cv2.CAP_PROP_FPS: 30}
JPEG_FORMATS = {cv2.VideoWriter.fourcc(*name) for name in ("MJPG", "JPEG")}
UNLIT_SHARE = 0.4  # an infrared camera's lamp is off in every other frame
MAX_AGE_SECONDS = 0.5


class V4L2Camera(DrainedCamera):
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
        super().__init__()

    def _frames(self) -> Iterator[Frame | None]:
        levels = deque[float](maxlen=3)
        try:
            while self._running and self._capture.grab():
                if (image := self._decode()) is not None:
                    levels.append(float(image[::8, ::8].mean()))
                    is_lit = levels[-1] >= UNLIT_SHARE * max(levels)
                    yield Frame(self._captured_at(), image) if is_lit else None
        finally:
            self._capture.release()

    def _decode(self) -> Image | None:
        """MJPEG cameras send an empty or broken frame now and then, often as the stream starts."""
        with contextlib.suppress(cv2.error):
            image: Any = self._capture.retrieve()[1]
            if self._compressed:
                image = cv2.imdecode(image, cv2.IMREAD_COLOR)
            return None if image is None else np.asarray(image)
        return None

    def _captured_at(self) -> float:
        """The driver's stamp, if it is on the monotonic clock as nearly all are."""
        stamp, arrival = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, time.monotonic()
        return stamp if 0 <= arrival - stamp < MAX_AGE_SECONDS else arrival
