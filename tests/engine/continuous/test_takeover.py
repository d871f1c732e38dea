import gc
import time
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from engine.continuous.made_up import OWNER, STRANGER, blind, reading, staring
from gazekey.common.errors import DamagedError
from gazekey.continuous.default import load_method
from gazekey.continuous.observation import Summary
from gazekey.continuous.pool import FULL_WEIGHT, Pool
from gazekey.continuous.takeover import BAR_RISES, BARS, LEAST_IN_VIEW_S, PROOF_S, STARE_S, TakeoverDetector
from gazekey.continuous.traits import Trait
from gazekey.recordings.cuts import cut, splice
from gazekey_eval.measures.continuous_splices import seconds_of

METHOD = load_method()
PROFILE = METHOD.enrol(reading(seconds=30))
TAKEOVER = splice([reading(seed=1), reading(STRANGER)], pause=0.004)


def first_doubt(recording, chunk_s=1.0, doubt=None):
    doubt = doubt or TakeoverDetector(METHOD, PROFILE)
    starts = np.arange(recording.time[0], recording.time[-1], chunk_s)
    return next((s + chunk_s for s in starts if doubt.feed(cut(recording, s, s + chunk_s))), None)


@pytest.mark.parametrize("chunk_s", [0.25, 0.7, 1.4, 3])
def test_doubts_the_stranger_and_not_the_owner_however_chunks_are_cut(chunk_s):
    by_seconds = first_doubt(TAKEOVER)
    assert 20 < by_seconds <= 30
    assert first_doubt(TAKEOVER, chunk_s) == pytest.approx(by_seconds, abs=1 + chunk_s)


def test_the_owner_coming_back_within_a_chunk_does_not_hide_the_stranger():
    assert TakeoverDetector(METHOD, PROFILE).feed(splice([TAKEOVER, reading(seed=2)]))


def test_doubt_stays_until_reset():
    doubt = TakeoverDetector(METHOD, PROFILE)
    assert first_doubt(TAKEOVER, doubt=doubt)
    assert all(doubt.feed(chunk) for chunk in [*seconds_of(reading(seed=2)), staring(0)])
    doubt.reset()
    assert doubt.level == 0
    assert first_doubt(reading(seed=2), doubt=doubt) is None


def test_absent_eyes_neither_raise_nor_ease_doubt():
    doubt = TakeoverDetector(METHOD, PROFILE)
    away = blind(splice([reading(STRANGER, seconds=1), staring(60)]), 1)
    assert first_doubt(cut(away, 0, 3), doubt=doubt) is None
    level = doubt.level
    assert first_doubt(cut(away, 3, 99), doubt=doubt) is None
    assert not doubt.feed(staring(0))
    assert doubt.level == level > 0


@pytest.mark.parametrize("unscorable", [staring(40), reading(seconds=40, rate=30)])
def test_eyes_that_never_give_a_saccade_are_doubted(unscorable):
    assert first_doubt(unscorable) == pytest.approx(PROOF_S, abs=0.01)


def after_the_owner(recording, pause):
    """Seconds from its start to doubt."""
    doubted = first_doubt(splice([reading(seed=1), recording], pause))
    return doubted and doubted - 20 - pause


def test_the_owner_may_stare_for_longer_unless_the_eyes_were_lost():
    assert after_the_owner(staring(40), pause=0.5) == pytest.approx(STARE_S, abs=1.5)
    assert after_the_owner(staring(40), pause=2) == pytest.approx(PROOF_S, abs=1)
    assert after_the_owner(reading(seed=2, seconds=25), pause=2) is None


def test_further_breaks_buy_no_time():
    assert after_the_owner(splice([staring(3)] * 9, pause=2), pause=2) == pytest.approx(PROOF_S, abs=1.5)


def test_scraps_on_a_clock_that_keeps_restarting_buy_no_time():
    doubt = TakeoverDetector(METHOD, PROFILE)
    assert any(doubt.feed(staring(0.02)) for _ in range(20))


def test_eyes_that_were_only_glimpsed_get_some_time_when_they_are_back():
    doubted = after_the_owner(splice([staring(1), staring(20)], pause=99), pause=2)
    assert doubted == pytest.approx(99 + LEAST_IN_VIEW_S, abs=1.5)


def test_restarting_the_clock_or_changing_tracker_does_not_clear_doubt():
    doubt = TakeoverDetector(METHOD, PROFILE)
    assert any(doubt.feed(reading(STRANGER, seed, seconds=1, eyes=1 + seed % 3 // 2)) for seed in range(15))


def test_one_who_passes_every_window_is_doubted_by_their_pool():
    class Lookalike:
        check, observe, moved = METHOD.check, METHOD.observe, METHOD.moved

        def compare(self, profiles, windows, rate_hz):
            return np.where(windows.saccades > 0, self.score, np.nan)[None]

    method = Lookalike()
    doubt, method.score = TakeoverDetector(method, PROFILE), 99
    assert first_doubt(reading(seconds=2), doubt=doubt) is None
    method.score = BARS[0] + BAR_RISES[0] * PROFILE["usual_score"]
    assert 10 < first_doubt(cut(reading(seconds=60), 2, 60), doubt=doubt) < 45


def test_the_pool_waits_until_it_is_full_and_then_forgets_the_oldest():
    def window(weight, axis):
        votes = weight * np.array([[np.eye(2)[axis], np.ones(2)]])
        return Summary(np.array([4 if weight else 0]), votes, np.full((1, len(Trait)), axis))

    pool = Pool()
    filling = [pool.add(window(FULL_WEIGHT / 3, 0)) for _ in range(3)]
    assert [each.saccades[0] for each in filling] == [0, 0, 12]
    assert pool.add(window(0, 1)).shape.tolist() == [[1, 0]]
    mixed, replaced = (pool.add(window(FULL_WEIGHT / 2, 1)) for _ in range(2))
    assert mixed.shape[0] == pytest.approx([0.8, 0.6])
    assert replaced.shape.tolist() == [[0, 1]]
    assert replaced.traits[0, Trait.OFFSET_X] == 1


def test_refuses_the_profile_of_another_model():
    with pytest.raises(DamagedError):
        TakeoverDetector(METHOD, PROFILE | {"model": np.zeros(32, np.uint8)})


def watch(doubt, part, minutes, start=0):
    for offset in np.arange(start, start + 60 * minutes, 20):
        for chunk in seconds_of(replace(part, time=part.time + offset)):
            assert not doubt.feed(chunk)


@pytest.mark.parametrize("minutes", [1, pytest.param(480, marks=pytest.mark.slow)])
def test_memory_stays_flat(minutes):
    doubt, part = TakeoverDetector(METHOD, PROFILE), reading(seed=1)
    tracemalloc.start()
    try:
        watch(doubt, part, 1)
        gc.collect()
        early = tracemalloc.get_traced_memory()[0]
        watch(doubt, part, minutes, start=60)
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < early + 100_000
    finally:
        tracemalloc.stop()


def test_the_owner_is_not_doubted_at_1000_hz_with_light_readings():
    part = replace(reading(OWNER, rate=1000, pupil=True), ambient_lux=np.full(20_000, 100))
    doubt = TakeoverDetector(METHOD, METHOD.enrol(part))
    start = time.thread_time()
    watch(doubt, part, 1)
    print(f"{(time.thread_time() - start) / 0.06:.1f} ms of CPU for each second")
