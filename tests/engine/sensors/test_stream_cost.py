"""What the camera itself costs a watch. `gazekey bench` has the rest, since its camera needs no decoding."""

import os
import subprocess
import sys

import cv2
import numpy as np
import pytest

from gazekey.watch.face_watch import FPS

SECONDS = 10
READER = f"""
import time
from pathlib import Path
from gazekey.daemon.slow_stream import SlowStream
stream, cameras = SlowStream(0), [Path("node").resolve()]
stream.read(cameras)
began = time.process_time()
for _ in range({4 * SECONDS}):
    time.sleep(0.25 - time.monotonic() % 0.25)
    assert stream.read(cameras)[0].shape == (480, 640, 3)
print(100 * (time.process_time() - began) / {SECONDS})
stream.close()
"""


@pytest.mark.slow
@pytest.mark.parametrize("fourcc", ["MJPG", "YUYV"])
def test_streaming_for_a_watch_decodes_only_what_it_reads(driver, corpus, tmp_path, fourcc):
    jpeg = (corpus / "webcam/dots/d_1_000.jpg").read_bytes()
    raw = cv2.cvtColor(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), cv2.COLOR_BGR2YUV_YUYV)
    (tmp_path / "frame").write_bytes(jpeg if fourcc == "MJPG" else raw.tobytes())
    (tmp_path / "node").touch()
    for number in range(3 * FPS * SECONDS):
        (tmp_path / str(number)).symlink_to("frame")
    environment = {**os.environ, "LD_PRELOAD": str(driver), "FOURCC": fourcc, "FPS": str(FPS)}
    percent = float(subprocess.check_output([sys.executable, "-c", READER], cwd=tmp_path, env=environment))
    print(f"\n{fourcc}: {percent:.2f}% of a core")
    assert percent < 3
