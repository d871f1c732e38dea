"""Lets a command in the sandbox put another actor before the camera: one line asks, and one answers."""

import contextlib
import socket
import threading
from collections.abc import Callable
from pathlib import Path

from gazekey.common.errors import GazekeyError

VARIABLE = "GAZEKEY_SANDBOX_SEAT"
SEATED = "seated"
MOST_NAME_CHARACTERS = 200


class Seating:
    def __init__(self, path: Path, seat: Callable[[str], object]) -> None:
        self.path, self._seat = path, seat
        self._listener = socket.create_server(str(path), family=socket.AF_UNIX)
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):  # closed
            while True:
                connection, _ = self._listener.accept()
                with (
                    contextlib.suppress(ConnectionError),
                    connection,
                    connection.makefile("rw", errors="replace") as lines,
                ):
                    print(self._answer(lines.readline(MOST_NAME_CHARACTERS).strip()), file=lines)

    def _answer(self, name: str) -> str:
        try:
            self._seat(name)
        except GazekeyError as error:
            return str(error)
        return SEATED


def ask_to_seat(path: str, name: str) -> None:
    """Returns once the actor is ready, which for a replay takes some seconds."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(path)
        with connection.makefile("rw") as lines:
            print(name, file=lines, flush=True)
            if (answer := lines.readline().strip()) != SEATED:
                raise GazekeyError(answer or "The sandbox could not seat that actor.")
