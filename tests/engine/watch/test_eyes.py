import numpy as np
import pytest

from gazekey.continuous.default import load_method
from gazekey.recordings.cuts import cut
from gazekey.watch.actions import ReadEyes
from gazekey.watch.eyes import EyeWatch
from gazekey_sim.tracker import Tracker
from gazekey_sim.world import record

PLAIN, AFTER_A_PASS = ReadEyes(), ReadEyes(restart=True, learn=True)


@pytest.fixture(scope="module")
def reading():
    return record(7, day=0, task="reading", seconds=90, tracker=Tracker.PRESETS["remote500"])


@pytest.fixture
def saved():
    return []


@pytest.fixture
def watch(reading, saved):
    method = load_method()
    return EyeWatch(method, method.enrol(cut(reading, 0, 60)), saved.append)


def read(watch, reading, seconds, first=PLAIN):
    chunks = [cut(reading, second, second + 1) for second in seconds]
    return [watch.read(PLAIN if number else first, chunk) for number, chunk in enumerate(chunks)]


def test_the_profile_learns_once_and_only_after_a_passed_challenge(watch, reading, saved):
    read(watch, reading, range(60, 90), ReadEyes(restart=True))
    assert not saved
    read(watch, reading, range(60, 90), AFTER_A_PASS)
    (profile,) = saved
    assert not np.array_equal(profile["shape"], profile["enrolled_shape"])


@pytest.mark.parametrize("cause", ["nobody", "tracker failed", "tracker closed"])
def test_any_break_ends_the_lesson(watch, reading, saved, cause):
    assert read(watch, reading, [60, 61], AFTER_A_PASS)[-1].present
    if cause == "tracker closed":
        watch.stop_learning()
    else:
        assert not watch.read(PLAIN, cut(reading, 500, 501) if cause == "nobody" else None).present
    read(watch, reading, range(62, 90))
    assert not saved
