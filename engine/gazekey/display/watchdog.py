"""Has the kernel kill this process if it hangs while it is on the screen, which frees screen and keyboard.

A thread or SIGALRM would not do: neither ends a process that is stopped.
"""

import asyncio
import ctypes
import os
import signal
import struct
import time

BEAT_SECONDS = 0.5
_SIGEV_SIGNAL = 0
_libc = ctypes.CDLL(None, use_errno=True)


class Watchdog:
    def __init__(self) -> None:
        self._timer = ctypes.c_void_p()
        self._beat: asyncio.TimerHandle | None = None
        event = struct.pack("Pii", 0, signal.SIGKILL, _SIGEV_SIGNAL).ljust(64, b"\0")  # struct sigevent
        _check(_libc.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(self._timer)))

    def start(self, patience: float) -> None:
        """From now on, the event loop must turn at least once in `patience` seconds."""
        if self._beat:
            self._beat.cancel()
        self._kill_in(patience)
        self._beat = asyncio.get_running_loop().call_later(BEAT_SECONDS, self.start, patience)

    def stop(self) -> None:
        if self._beat:
            self._beat.cancel()
            self._beat = None
            self._kill_in(0)  # never

    def _kill_in(self, seconds: float) -> None:
        once = struct.pack("4l", 0, 0, *divmod(round(seconds * 1e9), 10**9))  # struct itimerspec
        _check(_libc.timer_settime(self._timer, 0, once, None))


def _check(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
