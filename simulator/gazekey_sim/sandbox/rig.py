"""Serves the simulated webcam on a socket: one sitting each time the engine opens the camera."""

import contextlib
import math
import os
import socket
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from gazekey.common.stimulus import NO_GUIDE, NO_SMILE, NO_TINT, Dot, Guide, Smile, Tint
from gazekey.sensors.camera import Camera, Frame
from gazekey.sensors.frame_socket import serve
from gazekey.sensors.peer import peer_uid
from gazekey.watch.face_watch import FPS as WATCH_FPS
from gazekey_sim.sandbox.listener import Listener
from gazekey_sim.visit import Visit

DRAWING_SECONDS, SLOWEST_DRAWING_SECONDS = 0.05, 0.8


class Sight(Protocol):
    """What is on the screen."""

    redrawn: threading.Event

    def picture(self) -> tuple[Dot | None, str]: ...

    def cues(self) -> tuple[Guide, Smile]: ...

    def tint(self) -> Tint: ...


class _Sitting:
    """Virtual time never outruns the wall clock, and waits when the machine cannot keep up."""

    def __init__(
        self, visit: Visit, monitor: Sight, on_frame: Callable[[Frame], None], is_over: threading.Event
    ) -> None:
        self._visit, self._monitor, self._on_frame, self._is_over = visit, monitor, on_frame, is_over
        self._dot: Dot | None = None
        self._text = monitor.picture()[1]
        self._tint, self._cues = NO_TINT, (NO_GUIDE, NO_SMILE)
        self._may_have_drawn, self._patience = False, DRAWING_SECONDS
        self._wall_at_zero = time.monotonic() - visit.screen.env.now

    def read(self, until: float) -> Frame:
        if until == math.inf:
            return self._stream()
        if self._may_have_drawn:
            self._monitor.redrawn.wait(self._patience)
        self._look()
        frame = self._visit.camera.read(until)
        self._may_have_drawn = frame.image is None  # the engine acts at its deadlines
        ahead = self._wall_at_zero + frame.time - time.monotonic()
        self._wall_at_zero += max(-ahead - 2 * DRAWING_SECONDS, 0)
        time.sleep(max(ahead, 0))
        self._on_frame(frame)
        return frame

    def close(self) -> None:
        self._visit.camera.close()

    def _stream(self) -> Frame:
        """A watch sets no deadline and reads few frames, so the world keeps up with the wall clock."""
        if self._is_over.is_set():
            raise ConnectionAbortedError("Somebody else sits down.")
        time.sleep(1 / WATCH_FPS - time.monotonic() % (1 / WATCH_FPS))
        self._look()
        self._visit.skip_to(time.monotonic() - self._wall_at_zero)
        self._on_frame(frame := Frame(self._visit.screen.now, self._visit.snapshot()))
        return frame

    def _look(self) -> None:
        self._monitor.redrawn.clear()
        (dot, text), tint = self._monitor.picture(), self._monitor.tint()
        if tint != self._tint:
            self._visit.screen.show(tint)
            if not self._may_have_drawn:  # it came a frame late: this machine is busy
                self._patience = min(3 * self._patience, SLOWEST_DRAWING_SECONDS)
        if dot and dot != self._dot:
            self._visit.screen.show(dot)
        if text != self._text:
            self._visit.screen.show(text)
            if self._visit.screen.history and not dot:
                self._visit.screen.show(Dot(0, 0))  # where the words are
        guide, smile = cues = self._monitor.cues()
        if guide != self._cues[0]:
            self._visit.screen.show(guide)
        if smile != self._cues[1]:
            self._visit.screen.show(smile)
        self._dot, self._text, self._tint, self._cues = dot, text, tint, cues


class Rig:
    def __init__(
        self, path: Path, monitor: Sight, next_visit: Callable[[], Visit], reseated: threading.Event
    ) -> None:
        """Setting `reseated` ends a sitting that a watch holds open."""
        self.on_frame: Callable[[Frame], None] = lambda frame: None
        self.reseated = reseated
        self.engine_uid = os.geteuid()
        self.sight, self._next_visit = monitor, next_visit
        self.camera_for: Callable[[Visit], Camera] = lambda visit: _Sitting(
            visit, self.sight, self.on_frame, self.reseated
        )
        self._listener = Listener(path, self._serve)

    def close(self) -> None:
        self._listener.close()

    def _serve(self, connection: socket.socket) -> None:
        if peer_uid(connection) == self.engine_uid:
            self.reseated.clear()
            with contextlib.closing(self.camera_for(self._next_visit())) as camera:
                serve(connection, camera)
