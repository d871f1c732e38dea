"""Relays a Gazepoint tracker to the tracker socket. Runs outside the engine, which uses no network."""

import errno
import logging
import math
import os
import re
import shutil
import socket
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError, CameraError
from gazekey.recordings.geometry import Screen
from gazekey.recordings.recording import Recording
from gazekey.sensors.peer import SILENCE_SECONDS
from gazekey.sensors.tracker import MAX_RATE_HZ, pack

STREAMS = ("TIME", "POG_LEFT", "POG_RIGHT", "PUPILMM", "DATA")  # the last starts the flow
REQUEST = "".join(f'<SET ID="ENABLE_SEND_{name}" STATE="1" />\r\n' for name in STREAMS).encode()
ATTRIBUTE = re.compile(rb'\b(\w{1,20})="\s*(-?\d{1,12}(?:\.\d+)?)\s*"')
# Each value with its validity flag, in the order of a tracker record.
FIELDS = [
    (eye + value, eye + flag)
    for eye in "LR"
    for value, flag in (("POGX", "POGV"), ("POGY", "POGV"), ("PMM", "PMMV"))
]
MAX_LINE = 8192
CLOCK_DRIFT = 2e-4  # how far two crystals can disagree
ENGINE_STALL_SECONDS = 10.0

log = logging.getLogger(__name__)


class Clock:
    """Moves the tracker's times onto ours. The sample that came quickest shows the offset best."""

    def __init__(self) -> None:
        self._offset = math.inf
        self._theirs = -math.inf
        self._ours = 0.0  # a leap in the tracker's time can put its earlier samples before the boot

    def stamp(self, times: list[float], arrival: float) -> Array:
        """Increasing times, none after `arrival`. NaN marks a sample that cannot be placed."""
        stamps = np.array(times)
        for row, theirs in enumerate(times):
            if theirs < self._theirs:  # a calibration restarts the tracker's clock
                stamps[:row], self._offset = np.nan, math.inf
            drift = CLOCK_DRIFT * abs(theirs - self._theirs)
            self._offset, self._theirs = min(self._offset + drift, arrival - theirs), theirs
        stamps += self._offset
        for row, ours in enumerate(stamps):
            if ours > self._ours + 1 / MAX_RATE_HZ:
                self._ours = ours
            else:
                stamps[row] = np.nan
        return stamps


def parse(line: bytes) -> list[float] | None:
    """TIME and the FIELDS of a data record. Other messages give None."""
    values = {name.decode(): float(value) for name, value in ATTRIBUTE.findall(line)}
    if not line.lstrip().startswith(b"<REC") or "TIME" not in values:
        return None
    return [
        values["TIME"],
        *(values.get(name, math.nan) if values.get(flag) == 1 else math.nan for name, flag in FIELDS),
    ]


def stream(address: tuple[str, int], screen: Screen) -> Generator[Recording, None, None]:
    """Samples as they come, until CameraError."""
    clock = Clock()
    try:
        with socket.create_connection(address, SILENCE_SECONDS) as server:
            server.sendall(REQUEST)
            for rows in _batches(server):
                stamps = clock.stamp([row[0] for row in rows], time.monotonic())
                placed = ~np.isnan(stamps)
                eyes = np.array(rows)[placed, 1:].reshape(-1, 2, 3)
                screen.to_degrees(eyes[..., :2], "norm")
                yield Recording(stamps[placed], eyes[..., :2], eyes[..., 2], pupil_in_mm=True)
    except (OSError, UnicodeError) as error:
        raise CameraError(
            f"No samples from Gazepoint Control at {address[0]}:{address[1]}: {error}."
        ) from error


def _batches(server: socket.socket) -> Iterator[list[list[float]]]:
    partial, last = b"", time.monotonic()
    while received := server.recv(1 << 16):
        *lines, partial = (partial + received).split(b"\n")
        if len(partial) > MAX_LINE:
            raise ConnectionError("it does not speak Open Gaze")
        if rows := [row for row in map(parse, lines) if row]:
            yield rows
            last = time.monotonic()
        elif time.monotonic() - last > SILENCE_SECONDS:
            raise ConnectionError("it sends no data records")
    raise ConnectionError("it closed the connection")


@contextmanager
def listen(path: Path, group: str | None = None) -> Iterator[socket.socket]:
    """A socket that only this user, root and `group` can open. It is removed afterwards."""
    _remove_stale(path)
    with socket.socket(socket.AF_UNIX) as listener:
        os.fchmod(listener.fileno(), 0o600)  # Linux gives the file this mode, so it is never open to others
        try:
            listener.bind(str(path))
        except OSError as error:
            raise BadInputError(f"Cannot create the socket {path}: {error.strerror or error}.") from error
        try:
            if group:
                shutil.chown(path, group=group)
                path.chmod(0o660)
            listener.listen()
            yield listener
        except LookupError as error:
            raise BadInputError(f"There is no group {group!r}.") from error
        finally:
            path.unlink(missing_ok=True)


def _remove_stale(path: Path) -> None:
    """A killed bridge leaves its socket behind. Anything else at the path stays, and `bind` refuses it."""
    if path.is_socket():
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            if probe.connect_ex(str(path)) == errno.ECONNREFUSED:
                path.unlink()


def serve(listener: socket.socket, address: tuple[str, int], screen: Screen) -> None:
    """Each connection gets its own stream, so gaze flows only while the engine asks for it."""
    while True:
        engine, _ = listener.accept()
        threading.Thread(target=relay, args=(engine, address, screen), daemon=True).start()


def relay(engine: socket.socket, address: tuple[str, int], screen: Screen) -> None:
    """Hangs up when the tracker fails, which is how the engine learns of it."""
    engine.settimeout(ENGINE_STALL_SECONDS)
    with engine, closing(stream(address, screen)) as batches:
        try:
            for batch in batches:
                engine.sendall(pack(batch))
        except CameraError as error:
            log.warning("%s", error)
        except OSError:
            pass  # the engine has what it wanted
