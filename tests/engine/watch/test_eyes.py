import numpy as np
import pytest

from gazekey.continuous.default import load_method
from gazekey.recordings.cuts import cut
from gazekey.watch.eyes import EyeWatch
from gazekey_sim.tracker import Tracker
from gazekey_sim.world import record


@pytest.fixture(scope="module")
def reading():
    return record(7, day=0, task="reading", seconds=90, tracker=Tracker.PRESETS["remote500"])


@pytest.fixture
def watch(reading):
    method = load_method()
    return EyeWatch(method, method.enrol(cut(reading, 0, 60)))


def lessons(watch, reading, seconds=range(60, 90)):
    return [profile for second in seconds if (profile := watch.feed(cut(reading, second, second + 1)))]


def test_the_profile_learns_once_and_only_after_a_passed_challenge(watch, reading):
    assert not lessons(watch, reading)
    watch.restart(learn=True)
    (profile,) = lessons(watch, reading)
    assert not np.array_equal(profile["shape"], profile["enrolled_shape"])


def test_a_moment_with_nobody_there_ends_the_lesson(watch, reading):
    watch.restart(learn=True)
    assert not lessons(watch, reading, [60, 61, 500])
    assert not watch.present
    assert not lessons(watch, reading, range(62, 90))
