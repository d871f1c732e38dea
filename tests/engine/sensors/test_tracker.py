import os
import socket
import struct
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_array_equal

from gazekey.common.errors import CameraError
from gazekey.recordings.recording import Recording
from gazekey.sensors.tracker import Tracker, pack


@contextmanager
def connected(uid=None):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/tracker")
        listener.listen()
        tracker = Tracker(Path(folder, "tracker"), os.getuid() if uid is None else uid)
        with listener.accept()[0] as sender:
            yield sender, tracker
        tracker.close()


def at(times):
    return pack(Recording(np.array(times, float), np.zeros((len(times), 2, 2))))


def test_the_documented_record():
    recording = Recording(np.array([7.5]), np.array([[[1, 2], [4, 5]]]), np.array([[3, 6]]), pupil_in_mm=True)
    assert pack(recording) == struct.pack("<7d", 7.5, 1, 2, 3, 4, 5, 6)


def test_one_eye_and_a_pupil_in_other_units():
    packed = pack(Recording(np.array([7.5]), np.array([[[1, 2]]]), np.array([[3]])))
    assert_array_equal(struct.unpack("<7d", packed), [7.5, 1, 2, nan, nan, nan, nan])


@given(st.lists(st.integers(0, 56 * 20), max_size=8))
def test_samples_arrive_whole_however_the_bytes_are_cut(cuts):
    random = np.random.default_rng(0)
    sent = Recording(
        np.arange(20) / 2000, random.normal(size=(20, 2, 2)), random.uniform(2, 8, (20, 2)), True
    )
    bounds = [0, *sorted(cuts), None]
    with connected() as (sender, tracker):
        pieces = []
        for index in range(len(cuts) + 1):
            sender.sendall(pack(sent)[bounds[index] : bounds[index + 1]])
            pieces.append(tracker.read())
    for name in ("time", "gaze", "pupil"):
        assert_array_equal(np.concatenate([getattr(piece, name) for piece in pieces]), getattr(sent, name))


def test_silence_gives_no_samples_at_once():
    with connected() as (_, tracker):
        assert tracker.read().gaze.shape == (0, 2, 2)


def test_impossible_values_are_missing():
    with connected() as (sender, tracker):
        sender.sendall(struct.pack("<7d", 1, np.inf, 2, -1, 4, 5, 1e9))
        recording = tracker.read()
    assert_array_equal(recording.gaze, [[[nan, nan], [4, 5]]])
    assert np.isnan(recording.pupil).all()


def test_the_last_samples_come_before_the_hang_up():
    with connected() as (sender, tracker):
        sender.sendall(at([1, 2]))
        sender.close()
        assert_array_equal(tracker.read().time, [1, 2])
        with pytest.raises(CameraError, match="closed"):
            tracker.read()


@pytest.mark.parametrize(
    ("first", "then", "message"),
    [
        ([], [1, 1], "does not increase"),
        ([1, 2], [1.5], "does not increase"),
        ([], [nan], "CLOCK_MONOTONIC"),
        ([], [-1e300, 1], "CLOCK_MONOTONIC"),
        ([], [time.time()], "CLOCK_MONOTONIC"),
        (np.arange(90) / 3000, np.arange(90, 110) / 3000, "more than 2500"),
    ],
)
def test_a_bad_clock_ends_the_connection(first, then, message):
    with connected() as (sender, tracker):
        sender.sendall(at(first))
        tracker.read()
        sender.sendall(at(then))
        with pytest.raises(CameraError, match=message):
            tracker.read()
        with pytest.raises(CameraError, match="no longer connected"):
            tracker.read()


def test_2000_hz_is_allowed():
    with connected() as (sender, tracker):
        sender.sendall(at(np.arange(1000) / 2000))
        assert len(tracker.read().time) == 1000


def test_another_users_socket_is_refused():
    with pytest.raises(CameraError, match="served by uid"), connected(os.getuid() + 1):
        pass
