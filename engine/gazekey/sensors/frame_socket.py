"""A camera behind a Unix socket. The engine asks for each frame, so none goes stale in a buffer.

Request: the deadline (float64). Reply: the time (float64), width and height (uint16), then BGR
bytes; or a size of zero if the deadline came first. All little-endian.
A frame may be stamped a little before the last deadline, as uvcvideo's are.
"""

import math
import socket
import struct
from pathlib import Path
from time import monotonic

import numpy as np

from gazekey.common.errors import CameraError
from gazekey.sensors.camera import Camera, Frame
from gazekey.sensors.peer import SILENCE_SECONDS, connect

REQUEST = struct.Struct("<d")
HEADER = struct.Struct("<dHH")
SIDES = range(120, 2161)
LATEST_FRAME_SECONDS = 0.2  # after its stamp; an interval at 5 frames a second


class SocketCamera:
    def __init__(self, path: Path, uid: int) -> None:
        self._connection = connect(path, uid)
        self._now = self._last_image_at = -math.inf

    def read(self, until: float) -> Frame:
        try:
            self._connection.sendall(REQUEST.pack(until))
            time, width, height = HEADER.unpack(self._receive(HEADER.size))
            earliest = max(self._now - LATEST_FRAME_SECONDS, self._last_image_at) if width else self._now
            if not (math.isfinite(time) and time >= earliest):
                raise CameraError("The camera's clock ran backward.")
            self._now = max(time, self._now)
            if width == height == 0 and time >= until:
                return Frame(time, None)
            if width not in SIDES or height not in SIDES or time == self._last_image_at:
                raise CameraError(f"The camera sent a bad frame of {width}x{height}.")
            self._last_image_at = time
            pixels = self._receive(width * height * 3)
        except OSError as error:
            raise CameraError(f"The camera stopped: {error}.") from error
        return Frame(time, np.frombuffer(pixels, np.uint8).reshape(height, width, 3))

    def close(self) -> None:
        self._connection.close()

    def _receive(self, size: int) -> memoryview:
        """One time limit covers it all, or a trickle could keep the camera from everybody."""
        content = missing = memoryview(bytearray(size))
        deadline = monotonic() + SILENCE_SECONDS
        while missing:
            self._connection.settimeout(max(deadline - monotonic(), 0))
            if not (count := self._connection.recv_into(missing)):
                raise CameraError("The camera went away.")
            missing = missing[count:]
        return content.toreadonly()


def serve(connection: socket.socket, camera: Camera) -> None:
    """The other end: answer from `camera` until the engine hangs up."""
    while len(request := connection.recv(REQUEST.size, socket.MSG_WAITALL)) == REQUEST.size:
        time, image = camera.read(*REQUEST.unpack(request))
        height, width = (0, 0) if image is None else image.shape[:2]
        connection.sendall(HEADER.pack(time, width, height) + (b"" if image is None else image.tobytes()))
