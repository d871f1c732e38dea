from dataclasses import replace

import numpy as np
import pytest

from engine.continuous import made_up
from gazekey.continuous.default import load_method
from gazekey.recordings.cuts import cut, splice
from gazekey.watch.actions import ReadEyes
from gazekey.watch.eyes import EyeWatch
from gazekey_sim.tracker import Tracker
from gazekey_sim.world import record

PLAIN, AFTER_A_PASS = ReadEyes(), ReadEyes(restart=True, learn=True)
AFTER_A_PASSWORD = ReadEyes(restart=True, adapt=True)


@pytest.fixture(scope="module")
def reading():
    return record(7, day=0, task="reading", seconds=120, tracker=Tracker.PRESETS["remote500"])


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
    read(watch, reading, range(60, 90), AFTER_A_PASSWORD)
    assert not saved
    read(watch, reading, range(90, 120), AFTER_A_PASS)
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


def test_a_replay_of_the_enrolment_is_suspect_until_a_proof(watch, reading):
    assert read(watch, reading, range(20, 35))[-1].suspect
    assert not read(watch, reading, range(60, 70), AFTER_A_PASSWORD)[-1].suspect


def test_a_loop_teaches_nothing(watch, reading, saved):
    assert read(watch, splice([cut(reading, 60, 64)] * 6, 0.002), range(60, 84), AFTER_A_PASS)[-1].suspect
    assert not saved


def test_a_failed_tracker_is_a_break_though_its_clock_runs_on(watch, reading):
    still = replace(reading, gaze=np.zeros_like(reading.gaze))
    read(watch, reading, range(60, 80))
    watch.read(PLAIN, None)
    assert read(watch, still, range(80, 101))[-1].suspect


def made_up_watch(saved):
    method = load_method()
    return EyeWatch(method, method.enrol(made_up.reading(seconds=30)), saved.append)


def test_a_stranger_learns_nothing_from_the_owners_proofs(saved):
    watch = made_up_watch(saved)
    for seed in range(1, 9):
        read(watch, made_up.reading(made_up.STRANGER, seed), range(20 if seed % 2 else 2), AFTER_A_PASS)
        watch.stop_learning()
    assert not saved
    assert read(watch, made_up.reading(made_up.STRANGER, 9), range(20), ReadEyes(restart=True))[-1].suspect
