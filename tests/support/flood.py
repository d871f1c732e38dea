"""One user's flood: python flood.py ADDRESS UID USER CALLS_A_SECOND.

Prints a line once under way, and the rate that it reached when it is terminated.
"""

import itertools
import os
import signal
import socket
import sys
import time
from urllib.parse import unquote

from dbus_fast import Message, MessageFlag

from gazekey.bus.calls import DAEMON
from gazekey.bus.interface import METHODS
from gazekey.common.bus_names import INTERFACE, NAME, PATH

CONNECTIONS, BATCH = 32, 120
_serials = itertools.count(1)


def packed(*header, **fields):
    return bytes(Message(*header, serial=next(_serials), **fields)._marshall(False))


def connect(address):
    """Its replies are never read."""
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(unquote(address.removeprefix("unix:path=")))
    connection.sendall(f"\0AUTH EXTERNAL {str(os.geteuid()).encode().hex()}\r\n".encode())
    connection.recv(256)
    connection.sendall(b"BEGIN\r\n" + packed(*DAEMON, "Hello"))
    return connection


def verify(user, **fields):
    body = [user, [0, 1, "", "", ""], ["caller", 310.0, 174.0]]
    return packed(NAME, PATH, INTERFACE, "Verify", signature=METHODS["Verify"], body=body, **fields)


def batches(address, user):
    """Calls known and unknown, that await a reply or not, from lasting callers and fleeting ones."""
    batch = b"".join(
        verify(user)
        + verify(user, flags=MessageFlag.NO_REPLY_EXPECTED)
        + packed(NAME, PATH, "org.freedesktop.DBus.Introspectable", "Introspect")
        + packed(NAME, PATH, INTERFACE, "Unknown")
        for _ in range(BATCH // 4)
    )
    for number, connection in enumerate(itertools.cycle([connect(address) for _ in range(CONNECTIONS)])):
        connection.sendall(batch)
        with connect(address) as fleeting:
            fleeting.sendall(verify(f"name-{number}"))
        yield number


def main(address, uid, user, rate):
    os.setuid(int(uid))
    began, number = time.monotonic(), 0
    signal.signal(
        signal.SIGTERM, lambda *_: sys.exit(print(round(number * BATCH / (time.monotonic() - began))))
    )
    for number in batches(address, user):
        if number == CONNECTIONS:
            print("flooding", flush=True)
        if number > CONNECTIONS:
            time.sleep(BATCH / float(rate))


if __name__ == "__main__":
    main(*sys.argv[1:])
