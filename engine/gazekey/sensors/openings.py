"""Notices that a program opens a camera's node.

V4L2 tells the program that streams nothing: the other one's `open` succeeds, and its request for a format or
for buffers fails. inotify shows the `open`, but not who made it, nor whether it only lists the cameras.
"""

import ctypes
import os
from collections.abc import Sequence
from pathlib import Path

IN_OPEN = 0x20  # from linux/inotify.h
QUEUE_BYTES = 4096  # the kernel merges like events, so few ever wait


class Openings:
    def __init__(self, nodes: Sequence[Path]) -> None:
        libc = ctypes.CDLL(None, use_errno=True)
        self._descriptor = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._descriptor < 0:
            raise OSError(ctypes.get_errno(), "inotify cannot be used")
        for node in nodes:
            libc.inotify_add_watch(self._descriptor, os.fsencode(node), IN_OPEN)  # fails if it is unplugged

    def any(self) -> bool:
        """Since the last call."""
        try:
            return bool(os.read(self._descriptor, QUEUE_BYTES))
        except BlockingIOError:
            return False

    def close(self) -> None:
        os.close(self._descriptor)
