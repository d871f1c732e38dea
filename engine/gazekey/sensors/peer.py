"""Unix sockets whose other end is checked."""

import socket
import struct
from pathlib import Path

from gazekey.common.errors import CameraError

SILENCE_SECONDS = 2.0
_CREDENTIALS = struct.Struct("iII")  # pid, uid, gid


def peer_uid(connection: socket.socket) -> int:
    packed = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
    return int(_CREDENTIALS.unpack(packed)[1])


def connect(path: Path, uid: int) -> socket.socket:
    """Connect to a sensor, which must be served by `uid`."""
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(SILENCE_SECONDS)
    try:
        connection.connect(str(path))
    except OSError as error:
        connection.close()
        raise CameraError(f"No sensor answers at {path}: {error.strerror or error}.") from error
    if (found := peer_uid(connection)) != uid:
        connection.close()
        raise CameraError(f"The sensor at {path} is served by uid {found}, not {uid}.")
    return connection
