"""Whatever Gazepoint Control says, the bridge passes on only what the engine's tracker socket allows."""

import contextlib
import socket
from unittest import mock

import harness
import numpy as np

with harness.instrumented():
    from gazekey.common.errors import CameraError
    from gazekey.recordings.geometry import Screen
    from gazekey.sensors import gazepoint
    from gazekey.sensors.tracker import pack

RECORD = b'<REC TIME="%.3f" LPOGX="0.5" LPOGY="0.25" LPOGV="1" RPOGX="-1" LPMM="3" LPMMV="1" />\r\n'


def test(data):
    ours, control = socket.socketpair(type=socket.SOCK_SEQPACKET)
    times = []
    with control, mock.patch.object(socket, "create_connection", return_value=ours):
        for piece in filter(None, data.split(b"|", 20)):  # each is read on its own
            control.send(piece)
        control.shutdown(socket.SHUT_WR)
        with contextlib.suppress(CameraError):
            for samples in gazepoint.stream(("", 0), Screen((400, 300), None, 500)):
                pack(samples)
                times += samples.time.tolist()
    assert np.isfinite(times).all()
    assert (np.diff(times) > 0).all()
    assert not times or times[0] >= 0


if __name__ == "__main__":
    harness.fuzz(test, [b'<ACK ID="X" />\r\n' + RECORD % 1 + RECORD % 1.1 + b"|" + RECORD % 0])
