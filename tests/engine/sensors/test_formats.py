"""The real OpenCV's V4L2 code, and ours above it, on a stand-in for the kernel's driver."""

import os
import re
import subprocess
import sys

import cv2
import numpy as np
import pytest

# Keeps each frame that the camera would offer, however soon the next replaces it.
READER = """
import numpy as np
from gazekey.sensors import v4l2
images = []
class Keeping(v4l2.V4L2Camera):
    def _frames(self):
        for frame in super()._frames():
            if frame.image is not None and (image := self._picture(frame.image)) is not None:
                images.append(image)
            yield frame
Keeping("device")._thread.join()
np.save("images", images)
"""


def picture(level):
    return np.full((480, 640, 3), (level, 128, 255 - level), np.uint8)


def jpeg(level):
    """As webcams send it: without the Huffman tables."""
    sampling = (cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_422)
    whole = cv2.imencode(".jpg", picture(level), sampling)[1].tobytes()
    bare, removed = re.subn(rb"(?s)\xff\xc4.*?(?=\xff\xda)", b"", whole, count=1)
    assert removed
    return bare


@pytest.mark.parametrize(("fourcc", "offer"), [("YUYV", "COLOUR"), ("GREY", "GREY"), ("Y16 ", "GREY")])
def test_formats_are_listed_as_the_kernels_header_lays_them_out(driver, fourcc, offer):
    script = "import pathlib, gazekey.sensors.formats as f; print(f.offer_of(pathlib.Path('/dev/null')).name)"
    environment = {**os.environ, "LD_PRELOAD": str(driver), "FOURCC": fourcc}
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).strip() == offer
    )


@pytest.fixture
def through_camera(tmp_path, driver):
    def read(fourcc, frames):
        for number, frame in enumerate([frames[0], *frames]):  # OpenCV throws the first away
            (tmp_path / str(number)).write_bytes(frame)
        (tmp_path / "device").touch()
        environment = {**os.environ, "LD_PRELOAD": str(driver), "FOURCC": fourcc}
        reader = subprocess.run(
            [sys.executable, "-c", READER], cwd=tmp_path, env=environment, capture_output=True, check=True
        )
        assert b"Traceback" not in reader.stderr
        return np.load(tmp_path / "images.npy")

    return read


def test_mjpeg_is_decoded_and_a_broken_frame_costs_only_itself(through_camera):
    frames = [b"\0" * 999, jpeg(40), b"", jpeg(80), b"junk" * 99, jpeg(120)[:100], jpeg(160)]
    np.testing.assert_allclose(through_camera("MJPG", frames), [picture(n) for n in (40, 80, 160)], atol=3)


@pytest.mark.parametrize(
    ("fourcc", "conversion"),
    [("YUYV", cv2.COLOR_BGR2YUV_YUYV), ("YU12", cv2.COLOR_BGR2YUV_I420), ("BGR3", cv2.COLOR_BGRA2BGR)],
)
def test_plain_formats_keep_their_colours(through_camera, fourcc, conversion):
    frame = cv2.cvtColor(picture(40), conversion).tobytes()
    np.testing.assert_allclose(through_camera(fourcc, [frame]), [picture(40)], atol=3)
