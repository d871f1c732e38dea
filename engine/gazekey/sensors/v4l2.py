"""A V4L2 camera."""

import contextlib
import errno
import fcntl
import struct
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
from gazekey.sensors.controls import FrameRateHold
from gazekey.sensors.devices import opened
from gazekey.sensors.drained import DrainedCamera
from gazekey.sensors.formats import VIDEO_CAPTURE

FULL_FPS = 30
# OpenCV agrees on a format that it can convert: YUYV, MJPEG and grey among others.
WANTED = {cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FRAME_HEIGHT: 480}
JPEG_FORMATS = {cv2.VideoWriter.fourcc(*name) for name in ("MJPG", "JPEG")}
UNLIT_SHARE = 0.4  # an infrared camera's lamp is off in every other frame
MAX_AGE_SECONDS = 0.5

# From linux/videodev2.h.
VIDIOC_REQBUFS = 0xC0145608
NO_BUFFERS = struct.pack("=III8x", 0, VIDEO_CAPTURE, 1)  # v4l2_requestbuffers: count, type and mmap

# The driver streams to one program. A browser lets go with its video, and PipeWire 5 s after its last client.
BUSY = "Another program has the camera, such as a call or a browser tab. Turn its video off, and wait 5 s."


class V4L2Camera(DrainedCamera):
    def __init__(self, device: Path, fps: float = FULL_FPS, control_notes: Path | None = None) -> None:
        """With a folder for `control_notes`, a rate that falls in weak light is held up."""
        self._capture = cv2.VideoCapture(str(device), cv2.CAP_V4L2)
        if not self._capture.isOpened():
            raise CameraError(_why_unopened(device))
        self._hold = FrameRateHold(device, control_notes) if control_notes else None
        self._levels = deque[float](maxlen=3)
        for setting, value in (*WANTED.items(), (cv2.CAP_PROP_FPS, fps)):
            self._capture.set(setting, value)  # the driver takes the nearest that it has
        # OpenCV would pass the last good picture off as a frame that it cannot decode.
        self._compressed = self._capture.get(cv2.CAP_PROP_FOURCC) in JPEG_FORMATS
        if self._compressed:
            self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        super().__init__()

    def _frames(self) -> Iterator[Frame]:
        try:
            while self._running and self._capture.grab():
                stamp = self._captured_at()
                yield Frame(stamp, self._retrieve())
                if self._hold:
                    self._hold.see(stamp)
        finally:
            if self._hold:
                self._hold.release()
            self._capture.release()

    def _retrieve(self) -> Image | None:
        with contextlib.suppress(cv2.error):
            delivered: Any = self._capture.retrieve()[1]
            return None if delivered is None else np.asarray(delivered)
        return None

    def _picture(self, delivered: Image) -> Image | None:
        """MJPEG cameras send an empty or broken frame now and then, often as the stream starts."""
        with contextlib.suppress(cv2.error):
            image: Any = cv2.imdecode(delivered, cv2.IMREAD_COLOR) if self._compressed else delivered
            if image is not None:
                self._levels.append(float(image[::8, ::8].mean()))
                return np.asarray(image) if self._levels[-1] >= UNLIT_SHARE * max(self._levels) else None
        return None

    def _captured_at(self) -> float:
        """The driver's stamp, if it is on the monotonic clock as nearly all are."""
        stamp, arrival = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, time.monotonic()
        return stamp if 0 <= arrival - stamp < MAX_AGE_SECONDS else arrival


def _why_unopened(device: Path) -> str:
    """OpenCV does not say. A request for no buffers changes nothing, and fails if somebody holds some."""
    try:
        with opened(device) as descriptor:
            fcntl.ioctl(descriptor, VIDIOC_REQBUFS, NO_BUFFERS)
    except OSError as error:
        return BUSY if error.errno == errno.EBUSY else f"Cannot open the camera {device}: {error.strerror}."
    return f"The camera {device} offers no picture that gazekey can read."
