"""Keeps a camera from slowing down in weak light, and leaves it as it was found.

Only one control is ever written, a standard one: `exposure_dynamic_framerate`. A vendor's control can ruin
a camera. The driver keeps a control after the device is closed, so a note in `folder` outlasts a crash.
"""

import contextlib
import fcntl
import os
import struct
from collections import deque
from itertools import pairwise
from pathlib import Path

from gazekey.sensors.devices import opened

# From linux/videodev2.h and linux/v4l2-controls.h.
VIDIOC_G_CTRL, VIDIOC_S_CTRL = 0xC008561B, 0xC008561C
DYNAMIC_FRAME_RATE = 0x009A0903  # V4L2_CID_EXPOSURE_AUTO_PRIORITY
CONTROL = struct.Struct("=Ii")  # v4l2_control: id and value

LEAST_FPS = 14  # most webcams stop at 15, which serves, and a shorter exposure is noisier
SLOW_INTERVALS = 3  # in a row; one may be a dropped frame


class FrameRateHold:
    """Serves one stream, in one thread."""

    def __init__(self, node: Path, folder: Path) -> None:
        self._node, self._folder = node.resolve(), folder
        self._stamps = deque[float](maxlen=SLOW_INTERVALS + 1)
        self._tried = False

    def see(self, stamp: float) -> None:
        self._stamps.append(stamp)
        slow = sum((later - earlier) * LEAST_FPS > 1 for earlier, later in pairwise(self._stamps))
        if slow == SLOW_INTERVALS and not self._tried:
            self._tried = True
            with contextlib.suppress(OSError):  # many cameras lack the control, and stay slow
                self._hold()

    def release(self) -> None:
        restore_controls(self._folder)

    def _hold(self) -> None:
        with opened(self._node) as device:
            if _control(device, VIDIOC_G_CTRL):
                self._folder.mkdir(mode=0o700, exist_ok=True)
                (self._folder / _identity(device)).symlink_to(self._node)
                _control(device, VIDIOC_S_CTRL, 0)


def restore_controls(folder: Path) -> None:
    """Of every camera that has a note. One that does not answer keeps its note, for the next time."""
    for note in folder.glob("*"):
        with contextlib.suppress(OSError):
            with contextlib.suppress(FileNotFoundError), opened(note) as device:
                if _identity(device) == note.name:
                    _control(device, VIDIOC_S_CTRL, 1)
            note.unlink()


def _identity(device: int) -> str:
    """A camera that is plugged in anew has another inode, and its own defaults."""
    return str(os.fstat(device).st_ino)


def _control(device: int, request: int, value: int = 0) -> int:
    return int(CONTROL.unpack(fcntl.ioctl(device, request, CONTROL.pack(DYNAMIC_FRAME_RATE, value)))[1])
