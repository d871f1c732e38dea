"""Lets a command in the sandbox put another actor before the camera: one line asks, and one answers."""

import socket
from collections.abc import Callable
from pathlib import Path

from gazekey.common.errors import GazekeyError
from gazekey_sim.sandbox.listener import Listener

VARIABLE = "GAZEKEY_SANDBOX_SEAT"
SEATED = "seated"
MOST_NAME_CHARACTERS = 200


class Seating:
    def __init__(self, path: Path, seat: Callable[[str], object]) -> None:
        self.path, self._seat = path, seat
        self._listener = Listener(path, self._serve)

    def close(self) -> None:
        self._listener.close()

    def _serve(self, connection: socket.socket) -> None:
        with connection.makefile("rw", errors="replace") as lines:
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
