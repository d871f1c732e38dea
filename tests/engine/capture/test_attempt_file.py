import errno
import io
import threading
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazekey.auth.challenge.freshness import DrawKind
from gazekey.auth.enrolment import Enrolment
from gazekey.auth.policy import Display
from gazekey.capture import attempt_file
from gazekey.capture.attempt_file import AttemptRecorder
from gazekey.capture.fetch import fetch, pack
from gazekey.common.errors import RefusedError
from gazekey.common.stimulus import Area
from gazekey.sensors.camera import Frame
from gazekey_eval.attempts.reader import AttemptFile
from support.attempts import facts_of

DISPLAY = Display(Area(300, 200))
BLACK = np.zeros((120, 160, 3), np.uint8)


def recorder_of(archive, image=BLACK):
    recorder = AttemptRecorder(archive)
    recorder.begin_enrolment(Enrolment(DISPLAY), DISPLAY)
    recorder.filming(SimpleNamespace(read=lambda until: Frame(until, image)))
    return recorder


@settings(max_examples=8)
@given(st.integers(1, 721), st.integers(1, 721))
def test_a_frame_of_any_size_comes_back_as_the_camera_gave_it(height, width):
    image = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    raw, packed = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(raw, "w") as archive:
        recorder = recorder_of(archive, image)
        recorder.read(1.5)
        recorder.finish()
    pack(raw, packed)
    for content in (raw, packed):
        ((time, again),) = AttemptFile(zipfile.ZipFile(content)).frames()
        assert time == 1.5
        assert np.array_equal(again, image)


def test_two_kinds_with_as_many_choices_are_kept_apart():
    with zipfile.ZipFile(raw := io.BytesIO(), "w") as archive:
        recorder = recorder_of(archive)
        recorder.choose(np.array([1.0, 0]), DrawKind.DOT)
        recorder.choose(np.array([0, 1.0]), DrawKind.FACE_DELAY)
        recorder.finish()
    assert facts_of(raw)["draws"] == {"dot": [0], "face-delay": [1]}


def test_a_stalled_disk_holds_up_no_frame_and_takes_bounded_memory(monkeypatch):
    monkeypatch.setattr(attempt_file, "MOST_WAITING_BYTES", 10 * BLACK.nbytes)
    disk = threading.Event()
    recorder = recorder_of(SimpleNamespace(writestr=lambda *member: disk.wait(2)))
    for time in range(11):
        recorder.read(time)
    with pytest.raises(RefusedError, match="too slow"):
        recorder.read(11)
    disk.set()
    recorder.abandon()


def test_a_full_disk_is_named():
    def write(*member):
        raise OSError(errno.ENOSPC, "No space left on device")

    recorder = recorder_of(SimpleNamespace(writestr=write))
    recorder.read(0)
    with pytest.raises(RefusedError, match="No space left"):
        recorder.finish()


def test_a_fetch_that_fails_leaves_no_video_behind(tmp_path):
    (made := tmp_path / "made.zip").write_bytes(b"cut short")
    with pytest.raises(zipfile.BadZipFile):
        fetch(made, tmp_path / "saved.zip")
    assert not list(tmp_path.iterdir())
