import contextlib
import itertools
import os
import queue
import socket
import time

import numpy as np
import pytest

from gazekey.common.errors import CameraError
from gazekey.sensors import frame_socket, v4l2
from gazekey.sensors.frame_socket import HEADER, SocketCamera

PIXELS = bytes(range(3)) * 160 * 120


@pytest.fixture
def listener(tmp_path):
    with socket.create_server(str(tmp_path / "c"), family=socket.AF_UNIX) as listener:
        yield listener


@pytest.fixture
def camera_sending(listener):
    with contextlib.ExitStack() as stack:

        def connect(content):
            camera = stack.enter_context(
                contextlib.closing(SocketCamera(listener.getsockname(), os.geteuid()))
            )
            connection = stack.enter_context(listener.accept()[0])
            connection.sendall(content)
            connection.shutdown(socket.SHUT_WR)
            return camera

        yield connect


def test_frames_and_deadlines_arrive(camera_sending):
    camera = camera_sending(HEADER.pack(1, 160, 120) + PIXELS + HEADER.pack(2, 0, 0))
    assert camera.read(2).image[5, 7].tolist() == [0, 1, 2]
    assert camera.read(2) == (2, None)


def test_a_frame_may_be_stamped_just_before_the_last_deadline(camera_sending):
    late, stale = (HEADER.pack(stamp, 160, 120) + PIXELS for stamp in (1.9, 2.5))
    camera = camera_sending(HEADER.pack(2, 0, 0) + late + HEADER.pack(3, 0, 0) + stale)
    assert [camera.read(until).time for until in (2, 3, 3)] == [2, 1.9, 3]
    with pytest.raises(CameraError, match="backward"):
        camera.read(4)


@pytest.mark.parametrize(
    "second",
    [
        b"",
        HEADER.pack(2, 160, 120) + PIXELS[:-1],
        HEADER.pack(0.5, 160, 120) + PIXELS,
        HEADER.pack(1, 160, 120) + PIXELS,
        HEADER.pack(np.nan, 160, 120) + PIXELS,
        HEADER.pack(2, 65535, 65535),
        HEADER.pack(2, 0, 0),
    ],
    ids=["gone", "short", "backward", "stuck", "nan", "huge", "early"],
)
def test_a_bad_stream_is_a_camera_error(camera_sending, second):
    camera = camera_sending(HEADER.pack(1, 160, 120) + PIXELS + second)
    camera.read(9)
    with pytest.raises(CameraError):
        camera.read(9)


def test_a_trickle_counts_as_silence(listener, monkeypatch):
    camera = SocketCamera(listener.getsockname(), os.geteuid())
    seconds = itertools.count()
    with contextlib.closing(camera), listener.accept()[0] as sender:
        sender.sendall(HEADER.pack(1, 160, 120))

        def a_byte_a_second():
            if (now := next(seconds)) < 5:
                sender.sendall(b"x")
            return now

        monkeypatch.setattr(frame_socket, "monotonic", a_byte_a_second)
        with pytest.raises(CameraError, match="temporarily unavailable"):  # no time was left to wait
            camera.read(9)


def test_a_socket_served_by_another_uid_is_refused(listener):
    with pytest.raises(CameraError, match="served by uid"):
        SocketCamera(listener.getsockname(), os.geteuid() + 1)


class Device:
    """Stands in for OpenCV's capture. None unplugs it."""

    def __init__(self):
        self.frames, self.released, self._delivered = queue.Queue(), False, False
        self.isOpened = self.set = lambda *_: True
        self.get = lambda _: 0

    def grab(self):
        if self._delivered:
            self.frames.task_done()
        self._frame, self._delivered = self.frames.get(), True
        return self._frame is not None

    def retrieve(self):
        return True, self._frame

    def release(self):
        self.released = True


def test_v4l2_skips_stale_and_unlit_frames_and_reports_unplugging(monkeypatch):
    device = Device()
    monkeypatch.setattr(v4l2.cv2, "VideoCapture", lambda *_: device)
    camera = v4l2.V4L2Camera("/dev/null")
    for level in (100, 120):
        device.frames.put(np.full((8, 8, 3), level))
    device.frames.join()
    assert camera.read(time.monotonic() + 1).image.mean() == 120
    device.frames.put(np.full((8, 8, 3), 10))  # an infrared frame without its lamp
    device.frames.join()
    assert camera.read(time.monotonic() + 0.01).image is None
    assert camera.read(0).image is None
    device.frames.put(None)
    with pytest.raises(CameraError):
        camera.read(time.monotonic() + 5)
    camera.close()
    assert device.released


def test_a_device_that_is_no_camera_is_named():
    with pytest.raises(CameraError, match="/dev/null"):
        v4l2.V4L2Camera("/dev/null")
