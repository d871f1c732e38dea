"""Through the real OpenCV, on a stand-in for the kernel's driver."""

import os
import subprocess
import sys

import pytest

from gazekey.sensors.controls import restore_controls
from gazekey.sensors.v4l2 import BUSY

STREAM = """
import os, sys, time
from pathlib import Path
from gazekey.sensors.v4l2 import V4L2Camera
camera = V4L2Camera(Path("device"), control_notes=Path("notes"))
for _ in range(5):
    camera.read(time.monotonic() + 1)
"""
CLOSE, KILL = "camera.close()", "os.kill(os.getpid(), 9)"
UNPLUG = "os.unlink('frame'); camera._thread.join()"
RESTART = "import pathlib, gazekey.sensors.controls as c; c.restore_controls(pathlib.Path('notes'))"


@pytest.fixture
def run(tmp_path, driver):
    """Returns the controls that were written so far, and the errors."""
    for name in ("device", "written"):
        (tmp_path / name).touch()
    (tmp_path / "frame").write_bytes(bytes(640 * 480 * 2))
    for number in range(200):
        (tmp_path / str(number)).symlink_to("frame")
    (tmp_path / "dynamic").write_text("1")

    def run(script, **settings):
        environment = {**os.environ, "LD_PRELOAD": str(driver), "FOURCC": "YUYV", "FPS": "12", **settings}
        ended = subprocess.run(
            [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, check=False
        )
        return (tmp_path / "written").read_text().split(), ended.stderr.decode()

    return run


@pytest.mark.parametrize("end", [CLOSE, UNPLUG])
def test_a_falling_rate_is_held_up_until_the_stream_ends(run, tmp_path, end):
    assert run(STREAM + end)[0] == ["dynamic=0", "dynamic=1"]
    assert not list((tmp_path / "notes").iterdir())


def test_the_next_engine_restores_what_a_killed_one_changed(run):
    assert run(STREAM + KILL)[0] == ["dynamic=0"]
    assert run(RESTART + "\n" + RESTART)[0] == ["dynamic=0", "dynamic=1"]


@pytest.mark.parametrize(("fps", "dynamic"), [("15", "1"), ("12", "0"), ("12", None)])
def test_nothing_is_written_that_would_not_help(run, tmp_path, fps, dynamic):
    (tmp_path / "dynamic").write_text(dynamic) if dynamic else (tmp_path / "dynamic").unlink()
    written, errors = run(STREAM + CLOSE, FPS=fps)
    assert (written, "Traceback" in errors) == ([], False)


def test_a_note_on_a_camera_that_is_gone_or_replaced_is_only_dropped(tmp_path):
    (tmp_path / "0").symlink_to("/dev/zero")  # which would refuse a control, and so keep its note
    (tmp_path / "1").symlink_to(tmp_path / "unplugged")
    restore_controls(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_camera_that_another_program_streams_from_is_called_busy(run):
    written, errors = run(STREAM, BUSY="1")
    assert BUSY in errors
    assert not written
