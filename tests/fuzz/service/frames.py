"""A frame socket gives sound frames on a clock that runs forward, or a CameraError."""

import contextlib
import math
import os

import harness

with harness.instrumented():
    from gazekey.common.errors import CameraError
    from gazekey.sensors.frame_socket import HEADER, LATEST_FRAME_SECONDS, SIDES, SocketCamera

DEADLINE = 5.0
PIXELS = bytes(120 * 120 * 3)


def test(data):
    with (
        harness.sensor() as (path, accept),
        contextlib.closing(SocketCamera(path, os.geteuid())) as camera,
        accept() as sender,
        contextlib.suppress(CameraError),
    ):
        sender.sendall(data[:48].replace(b"P", PIXELS, 3) + data[48:])  # so that short inputs hold frames
        sender.shutdown(1)
        last = -math.inf
        for _ in range(50):
            time, image = camera.read(DEADLINE)
            assert math.isfinite(time)
            assert time >= (last - LATEST_FRAME_SECONDS if image is not None else max(last, DEADLINE))
            assert image is None or (image.shape[0] in SIDES and image.shape[1] in SIDES)
            last = max(last, time)


if __name__ == "__main__":
    harness.fuzz(
        test, [HEADER.pack(1, 120, 120) + b"P" + HEADER.pack(2, 120, 120) + b"P" + HEADER.pack(9, 0, 0)]
    )
