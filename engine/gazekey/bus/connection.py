"""A bus connection that other users cannot break. No NumPy: the PAM client imports this.

Anybody can send to any connection on the system bus. dbus-fast hangs up on a valid message that nests
too deeply for it, unpacks bodies of up to 32 MiB, and hangs up when its socket is full. It has no
setting for any of these, so this reaches into it; the flood tests notice if that stops working.
"""

import contextlib
import io
import socket
import struct
from collections.abc import Iterator
from typing import Any

from dbus_fast import Message, MessageType
from dbus_fast._private.unmarshaller import Unmarshaller
from dbus_fast.aio import MessageBus

MAX_UNASKED_BYTES = 8192
PREFIX_BYTES = 16
_LENGTHS = {ord("l"): struct.Struct("<4xI4xI"), ord("B"): struct.Struct(">4xI4xI")}  # of body and header
_REPLIES = (MessageType.METHOD_RETURN.value, MessageType.ERROR.value)


class Connection(MessageBus):
    def __init__(self, address: str, max_unasked_bytes: int = MAX_UNASKED_BYTES) -> None:
        super().__init__(address)
        self._max_unasked_bytes = max_unasked_bytes

    async def _authenticate(self) -> None:
        await super()._authenticate()
        writer: Any = self._writer
        writer.sock = _Patient(writer.sock)
        # The library adds its reader next, and this replaces it before it can run.
        self._loop.call_soon(self._replace_reader)

    def _replace_reader(self) -> None:
        if self._sock:
            self._loop.add_reader(
                self._sock.fileno(), self._read, self._sock, _Framer(self._max_unasked_bytes)
            )

    def _read(self, source: socket.socket, framer: "_Framer") -> None:
        try:
            if not (received := source.recv(1 << 16)):
                raise EOFError("the bus hung up")
        except BlockingIOError:
            return
        except (OSError, EOFError) as error:
            self._finalize(error)
            return
        for message in framer.messages(received):
            self._process_message(message)


class _Patient:
    """A full socket has taken no bytes, and the library then waits for room."""

    def __init__(self, target: socket.socket) -> None:
        self._target = target

    def send(self, content: memoryview) -> int:
        try:
            return self._target.send(content)
        except BlockingIOError:
            return 0


class _Framer:
    """Cuts the stream into messages, so that a bad one costs only itself."""

    def __init__(self, max_unasked_bytes: int = MAX_UNASKED_BYTES) -> None:
        self._limit = max_unasked_bytes
        self._buffer = bytearray()
        self._unwanted = 0  # bytes still to throw away

    def messages(self, received: bytes) -> Iterator[Message]:
        """A call or a signal that is too long comes without its body, or not at all."""
        buffer = self._buffer
        buffer += received
        while True:
            dropped = min(self._unwanted, len(buffer))
            del buffer[:dropped]
            self._unwanted -= dropped
            if len(buffer) < PREFIX_BYTES:
                return
            body, fields = _LENGTHS[buffer[0]].unpack_from(buffer)
            header = PREFIX_BYTES + fields + -fields % 8
            whole = buffer[1] in _REPLIES or header + body <= self._limit
            wanted = header + body if whole else header if header <= self._limit else 0
            if len(buffer) < wanted:
                return
            content, self._unwanted = buffer[:wanted], header + body
            if not whole:
                content[4:8] = bytes(4)
            if message := _parse(content):
                yield message


def _parse(content: bytearray) -> Message | None:
    stream: Any = io.BytesIO(content)
    with contextlib.suppress(Exception):  # the library's refusals have no common class
        return Unmarshaller(stream, negotiate_unix_fd=False).unmarshall()
    return None
