"""Whether a video node offers colour, by the pixel formats that its driver lists."""

import errno
import fcntl
import functools
import re
import struct
from enum import IntEnum
from pathlib import Path

from gazekey.sensors.devices import opened

# From linux/videodev2.h.
VIDIOC_ENUM_FMT = 0xC0405602
VIDEO_CAPTURE = 1
FORMAT = struct.Struct("=II36x4s16x")  # v4l2_fmtdesc: index, type and pixelformat
COLOURLESS = re.compile(rb"GREY|Y\d\d[^P]|Y1[0-6]P|Y8I |ip3y|Z16 |INZI|CNF4")  # luma or depth alone
MAX_FORMATS = 256


class Offer(IntEnum):
    """The best first. Some infrared cameras pass their grey off as colour, which only the picture shows."""

    COLOUR = 0
    COLOUR_AND_GREY = 1
    UNKNOWN = 2  # a socket, or a device that will not say; opening it finds out
    GREY = 3
    NO_VIDEO = 4  # such as a camera's metadata node


def offer_of(node: Path) -> Offer:
    try:
        about = node.stat()
        formats = _formats(node.resolve(), (about.st_ino, about.st_rdev))
    except OSError:
        return Offer.UNKNOWN
    colourless = [bool(COLOURLESS.fullmatch(each)) for each in formats]
    if all(colourless):
        return Offer.GREY if formats else Offer.NO_VIDEO
    return Offer.COLOUR_AND_GREY if any(colourless) else Offer.COLOUR


@functools.lru_cache(maxsize=64)
def _formats(node: Path, identity: tuple[int, int]) -> tuple[bytes, ...]:
    """Opening a node wakes its camera, so each is asked once. One plugged in anew has another inode."""
    formats = []
    with opened(node) as descriptor:
        try:
            for index in range(MAX_FORMATS):
                reply = fcntl.ioctl(descriptor, VIDIOC_ENUM_FMT, FORMAT.pack(index, VIDEO_CAPTURE, b""))
                formats.append(FORMAT.unpack(reply)[2])
        except OSError as error:
            if error.errno != errno.EINVAL:  # which ends the list
                raise
    return tuple(formats)
