import grp
import os
import socket
import socketserver
import stat
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

from gazekey.cli.bridge import bridge
from gazekey.common.errors import BadInputError, CameraError
from gazekey.recordings.geometry import Screen
from gazekey.sensors import gazepoint
from gazekey.sensors.tracker import MAX_RATE_HZ, Tracker

SCREEN = Screen((400, 400), None, 200)
FIELDS = {
    "POG_LEFT": 'LPOGX="1.00000" LPOGY="0.00000" LPOGV="1"',
    "POG_RIGHT": 'RPOGX="0.50000" RPOGY="0.50000" RPOGV="0"',
    "PUPILMM": 'LPMM="3.50000" LPMMV="1" RPMM="4.00000" RPMMV="0"',
}


@contextmanager
def control(says=None):
    """A stand-in for Gazepoint Control, which sends only the fields asked for, or repeats `says`."""
    stopped = threading.Event()

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            enabled = []
            with suppress(OSError):
                while "DATA" not in enabled:
                    request = self.rfile.readline()
                    enabled.append(request.decode().split('"')[1].removeprefix("ENABLE_SEND_"))
                    self.wfile.write(request.replace(b"SET", b"ACK"))
                while not stopped.wait(0.005):
                    fields = FIELDS | {"TIME": f'TIME="{time.monotonic() + 5000:.5f}"'}
                    record = f"<REC {' '.join(fields.get(name, '') for name in enabled)}/>\r\n"
                    self.wfile.write(record.encode() if says is None else says)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server.server_address
        finally:
            stopped.set()
            server.shutdown()


@pytest.fixture
def path():
    with tempfile.TemporaryDirectory() as folder:  # short enough for a socket's name
        yield Path(folder, "tracker")


def collect(tracker, count):
    pieces, deadline = [], time.monotonic() + 10
    while sum(len(piece.time) for piece in pieces) < count:
        assert time.monotonic() < deadline
        pieces.append(tracker.read())
        time.sleep(0.01)
    return [np.concatenate([getattr(piece, name) for piece in pieces]) for name in ("time", "gaze", "pupil")]


def test_the_bridge_process_from_start_to_stop(path):
    with control() as (_, port):
        command = [sys.executable, "-c", "from gazekey.cli.bridge import bridge; bridge()", "gazepoint"]
        options = ["--socket", path, "--port", str(port), "--screen-mm", "400x400", "--distance-mm", "200"]
        process = subprocess.Popen(
            [*command, *options], stdout=subprocess.PIPE, stderr=subprocess.PIPE, umask=0
        )
        try:
            assert process.stdout.readline().startswith(b"Relaying")
            assert stat.S_IMODE(path.stat().st_mode) == 0o600
            Tracker(path, os.getuid()).close()  # an engine may come and go
            began = time.monotonic()
            tracker = Tracker(path, os.getuid())
            times, gaze, pupil = collect(tracker, 20)
            assert began < times[0] < times[-1] < time.monotonic()
            assert_allclose(gaze[-1], [[45, 45], [nan, nan]])
            assert_array_equal(pupil[-1], [3.5, nan])
        except BaseException:
            process.kill()
            raise
    try:
        with pytest.raises(CameraError, match="closed"):
            collect(tracker, 10_000)
        assert process.poll() is None
    finally:
        process.terminate()
    assert b"No samples from Gazepoint Control" in process.communicate(timeout=10)[1]
    assert (process.returncode, path.exists()) == (0, False)


@pytest.mark.parametrize(
    ("says", "message"),
    [
        (b"", "timed out"),
        (b"x" * 5000, "does not speak Open Gaze"),
        (b'<CAL ID="X" TIME="1" />\r\n', "no data"),
    ],
    ids=["silent", "endless line", "no records"],
)
def test_a_useless_server(monkeypatch, says, message):
    monkeypatch.setattr(gazepoint, "SILENCE_SECONDS", 0.4)
    with control(says) as address, pytest.raises(CameraError, match=message):
        next(gazepoint.stream(address, SCREEN))


def test_nobody_listening():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(CameraError, match="refused"):
            next(gazepoint.stream(reserved.getsockname(), SCREEN))


def test_the_geometry_is_required(path):
    with control() as (_, port):
        result = CliRunner().invoke(bridge, ["gazepoint", "--socket", str(path), "--port", str(port)])
    assert result.exit_code == 2
    assert "--screen-mm and --distance-mm" in result.stderr


def test_garbled_fields_are_missing():
    row = gazepoint.parse(b'<REC TIME="2.5" LPOGX="-1.#IND" LPOGY="0.25" LPOGV="1" RPOGX="0.5" />\r')
    assert_array_equal(row, [2.5, nan, 0.25, nan, nan, nan, nan])


def test_network_delay_does_not_reach_the_times():
    clock = gazepoint.Clock()
    delays = np.random.default_rng(0).exponential(0.01, 300)
    delays[0] = 0
    arrivals = np.maximum.accumulate(70 + np.arange(300) / 150 + delays)
    stamps = np.concatenate([clock.stamp([row / 150], arrivals[row]) for row in range(300)])
    assert_allclose(stamps, 70 + np.arange(300) / 150, rtol=0, atol=5e-4)


def test_a_calibration_restarts_the_trackers_clock():
    clock = gazepoint.Clock()
    assert_allclose(clock.stamp([500, 500.01], 70), [69.99, 70])
    assert_allclose(clock.stamp([500.02, 0, 0.01], 80), [nan, 79.99, 80])


def test_a_leap_in_the_trackers_time_dates_nothing_before_the_boot():
    assert_allclose(gazepoint.Clock().stamp([1.0, 9000.0], 70), [nan, 70])


@given(st.lists(st.tuples(st.lists(st.floats(0, 10), min_size=1, max_size=5), st.floats(0, 1)), min_size=1))
def test_whatever_the_tracker_says_the_engine_gets_a_sound_clock(batches):
    clock, now, stamps = gazepoint.Clock(), 100.0, []
    for times, wait in batches:
        now += wait
        stamps += [stamp for stamp in clock.stamp(times, now) if not np.isnan(stamp)]
        assert stamps[-1] <= now + 1e-9
    assert (np.diff(stamps) > 0.999 / MAX_RATE_HZ).all()


def test_a_group_can_be_let_in(path):
    with gazepoint.listen(path, grp.getgrgid(os.getgid()).gr_name):
        assert stat.S_IMODE(path.stat().st_mode) == 0o660
    with pytest.raises(BadInputError, match="no group"), gazepoint.listen(path, "no such group"):
        pass
    assert not path.exists()


def test_only_a_dead_socket_is_replaced(path):
    with socket.socket(socket.AF_UNIX) as killed:
        killed.bind(str(path))
    with gazepoint.listen(path):
        with pytest.raises(BadInputError, match="in use"), gazepoint.listen(path):
            pass
        assert path.is_socket()
    path.write_text("notes")
    with pytest.raises(BadInputError, match="in use"), gazepoint.listen(path):
        pass
    assert path.read_text() == "notes"
