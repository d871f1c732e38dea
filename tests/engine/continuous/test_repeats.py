from dataclasses import replace

import numpy as np
import pytest

from engine.continuous.made_up import reading
from gazekey.continuous.default import load_method
from gazekey.continuous.repeats import RECENT, REMEMBERED, REPEATED, Repeats, fingerprint
from gazekey.continuous.stream import Stream
from gazekey.recordings.cuts import cut, splice, thin

METHOD = load_method()
ENROLMENT = reading(seconds=30)
FINGERPRINT = METHOD.enrol(ENROLMENT)["fingerprint"]


def disguised(recording, noise=0.05):
    jitter = np.random.default_rng(0).normal(0, noise, recording.gaze.shape)
    return replace(recording, gaze=1.1 * recording.gaze + 2 + jitter)


def most_repeated(*chunks):
    repeats, stream = Repeats(FINGERPRINT), Stream(METHOD)
    return max(repeats.see(each.saccade_times, each.moves) for chunk in chunks for each in stream.feed(chunk))


@pytest.mark.parametrize("copy", [lambda same: same, disguised, lambda fast: thin(fast, 60)])
def test_any_part_of_the_enrolment_is_noticed(copy):
    assert most_repeated(copy(cut(ENROLMENT, 11.3, 22))) >= REPEATED


@pytest.mark.parametrize("seconds", [1, 4, 30])
def test_a_loop_is_noticed_within_ten_seconds_of_its_second_round(seconds):
    loop = splice([reading(seed=1, seconds=seconds)] * 12, pause=0.004)
    assert most_repeated(disguised(cut(loop, 0, seconds + 10))) >= REPEATED


def test_restarting_the_clock_hides_no_loop():
    assert most_repeated(*[reading(seed=1, seconds=4)] * 4) >= REPEATED


def test_a_steady_reader_is_no_replay():
    assert most_repeated(reading(seed=1, seconds=60)) < REPEATED


def test_an_excused_repeat_counts_only_if_it_goes_on():
    repeats, seen = Repeats(FINGERPRINT), METHOD.observe(ENROLMENT)
    assert repeats.see(seen.saccade_times[:50], seen.moves[:50]) == RECENT
    repeats.excuse()
    assert repeats.see(seen.saccade_times[50:55], seen.moves[50:55]) == 0
    assert repeats.see(seen.saccade_times[55:80], seen.moves[55:80]) >= REPEATED


def test_the_oldest_saccades_are_forgotten():
    random = np.random.default_rng(0)
    times, moves = (
        random.uniform(0.1, 0.5, REMEMBERED + 50).cumsum(),
        random.normal(0, 99, (REMEMBERED + 50, 2)),
    )
    repeats = Repeats(FINGERPRINT)
    repeats.see(times, moves)
    assert repeats.see(times[:50] + 9000, moves[:50]) < REPEATED
    assert repeats.see(times[200:250] + 9000, moves[200:250]) >= REPEATED


def test_a_fingerprint_holds_no_size_of_a_saccade():
    seen = METHOD.observe(ENROLMENT)
    large = seen.moves * np.where(np.hypot(*seen.moves.T) < 1, 1, 4)[:, None]
    assert np.array_equal(fingerprint(seen.saccade_times, large), FINGERPRINT)
