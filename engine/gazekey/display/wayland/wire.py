"""Wayland's wire format. pywayland has no wheel for arm64, and the window needs very little of it."""

import os
import select
import socket
import struct
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gazekey.common.errors import GazekeyError
from gazekey.display.wayland.protocol import INTERFACES

ANSWER_SECONDS = 10
MAX_DESCRIPTORS = 28  # that libwayland sends at once
HEADER = struct.Struct("=II")  # the object; the size in the upper half, and the message's number in the lower
GONE = "The Wayland compositor has gone."


class _Message(NamedTuple):
    name: str
    number: int
    arguments: str


def _messages(listed: str) -> list[_Message]:
    parts = (message.partition(":") for message in listed.split())
    return [_Message(name, number, arguments) for number, (name, _, arguments) in enumerate(parts)]


class Proxy:
    """One of the compositor's objects. `handlers` get its events by name."""

    def __init__(self, wire: "Wire", number: int, interface: str) -> None:
        self.number = number
        self.handlers: dict[str, Callable[..., None]] = {}
        self._wire = wire
        requests, events = INTERFACES[interface]
        self._requests = {message.name: message for message in _messages(requests)}
        self._events = _messages(events)

    def send(self, request: str, *values: "int | str | Proxy | None") -> None:
        message = self._requests[request]
        body, descriptors = b"", []
        for kind, value in zip(message.arguments, values, strict=True):
            if isinstance(value, str):
                text = value.encode() + b"\0"
                body += struct.pack("=I", len(text)) + text + bytes(-len(text) % 4)
            elif kind == "h" and isinstance(value, int):
                descriptors.append(value)
            else:
                body += struct.pack("=i" if kind == "i" else "=I", getattr(value, "number", value) or 0)
        header = HEADER.pack(self.number, (HEADER.size + len(body)) << 16 | message.number)
        self._wire.write(header + body, descriptors)

    def create(self, interface: str, request: str, *values: "int | str | Proxy | None") -> "Proxy":
        """Sends a request that makes an object; `values` are its other arguments."""
        made, place = self._wire.allocate(interface), self._requests[request].arguments.index("n")
        self.send(request, *values[:place], made, *values[place:])
        return made

    def destroy(self) -> None:
        self.handlers.clear()
        self.send("destroy")

    def receive(self, number: int, body: bytes) -> None:
        """A descriptor is open only until the handler returns."""
        if number >= len(self._events):
            return
        event = self._events[number]
        descriptors = [self._wire.descriptors.popleft() for _ in range(event.arguments.count("h"))]
        if handler := self.handlers.get(event.name):
            handler(*_unpack(event.arguments, body, iter(descriptors)))
        for descriptor in descriptors:
            os.close(descriptor)


def _unpack(arguments: str, body: bytes, descriptors: Iterator[int]) -> Iterator[Any]:
    at = 0
    for kind in arguments:
        if kind == "h":
            yield next(descriptors)
            continue
        (value,) = struct.unpack_from("=i" if kind == "i" else "=I", body, at)
        at += 4
        if kind == "s":
            yield body[at : at + value].rstrip(b"\0").decode(errors="replace")
            at += value + -value % 4
        else:
            yield value


class Wire:
    def __init__(self, name: str) -> None:
        path = Path(os.environ.get("XDG_RUNTIME_DIR", ""), name)
        self.socket = socket.socket(socket.AF_UNIX)
        self.descriptors = deque[int]()  # received, for events still to be read
        self._objects: dict[int, Proxy] = {}
        self._unsent, self._unread = bytearray(), bytearray()
        try:
            self.socket.connect(str(path))
        except OSError as error:
            self.socket.close()
            raise GazekeyError(f"Cannot reach the Wayland compositor at {path}: {error}") from error
        self.display = self.allocate("wl_display")
        self.display.handlers = {"error": self._refused, "delete_id": self._objects.__delitem__}

    def allocate(self, interface: str) -> Proxy:
        number = next(number for number in range(1, len(self._objects) + 2) if number not in self._objects)
        proxy = self._objects[number] = Proxy(self, number, interface)
        return proxy

    def write(self, message: bytes, descriptors: list[int]) -> None:
        """A descriptor leaves at once, so its owner can close it."""
        if not descriptors:
            self._unsent += message
            return
        self.flush()
        try:
            socket.send_fds(self.socket, [message], descriptors)
        except OSError as error:
            raise GazekeyError(GONE) from error

    def flush(self) -> None:
        try:
            if self._unsent:
                self.socket.sendall(self._unsent)
        except OSError as error:
            raise GazekeyError(GONE) from error
        self._unsent.clear()

    def read(self, seconds: float = 0) -> None:
        if not select.select([self.socket], [], [], seconds)[0]:
            if seconds:
                raise GazekeyError("The Wayland compositor does not answer.")
            return
        try:
            received, descriptors, _, _ = socket.recv_fds(self.socket, 1 << 16, MAX_DESCRIPTORS)
        except OSError as error:
            raise GazekeyError(GONE) from error
        if not received:
            raise GazekeyError(GONE)
        self.descriptors += descriptors
        self._unread += received
        while len(self._unread) >= HEADER.size:
            target, word = HEADER.unpack_from(self._unread)
            size, number = max(word >> 16, HEADER.size), word & 0xFFFF
            if len(self._unread) < size:
                break
            body = bytes(self._unread[HEADER.size : size])
            del self._unread[:size]
            if target in self._objects:
                self._objects[target].receive(number, body)
        self.flush()

    def roundtrip(self) -> None:
        """Returns once the compositor has answered all that was sent."""
        done: list[bool] = []
        self.display.create("wl_callback", "sync").handlers["done"] = lambda: done.append(True)
        self.flush()
        while not done:
            self.read(ANSWER_SECONDS)

    def _refused(self, target: int, code: int, message: str) -> None:
        raise GazekeyError(f"The Wayland compositor refused the window: {message}")
