import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from gazekey_eval.measures.eer import Trials, eer, one_threshold_eer, per_user_eer

scores = st.lists(st.integers(-5, 5), min_size=1, max_size=30).map(np.array)


@pytest.mark.parametrize(
    ("genuine", "impostor", "rate"),
    [
        ([2, 3], [0, 1], 0),
        ([0, 1], [2, 3], 1),
        ([1, 1], [1, 1, 1], 0.5),
        ([1, 3, 4, 5], [0, 0, 0, 2], 0.25),
        ([np.nan, 3, 4, 5], [0, 1, 1, 1], 0.25),
    ],
)
def test_known_rates(genuine, impostor, rate):
    assert eer(np.array(genuine), np.array(impostor)) == pytest.approx(rate)


def test_two_normal_curves_cross_where_theory_says():
    noise = np.random.default_rng(0).normal(size=(2, 100_000))
    assert eer(noise[0] + 3, noise[1]) == pytest.approx(norm.cdf(-1.5), abs=0.002)


@given(scores, scores)
def test_only_the_order_of_scores_counts(genuine, impostor):
    rate = eer(genuine, impostor)
    assert eer(np.exp(genuine), np.exp(impostor)) == pytest.approx(rate)
    assert eer(-impostor, -genuine) == pytest.approx(rate)
    assert eer(impostor, genuine) == pytest.approx(1 - rate)


def test_needs_both_kinds():
    with pytest.raises(ValueError, match="both"):
        eer(np.ones(3), np.empty(0))


def trials(people=20, repeats=1):
    enrolled, probed = np.indices((people, people)).reshape(2, -1)
    score = np.random.default_rng(0).normal(size=people**2) + 2 * (enrolled == probed)
    return Trials(*(np.repeat(column, repeats) for column in (enrolled, probed, score)))


def test_more_people_narrow_the_interval_and_repeated_windows_do_not():
    few, repeated, many = (one_threshold_eer(each) for each in (trials(), trials(repeats=30), trials(150)))
    assert few.low < few.value < few.high
    assert repeated.high - repeated.low == pytest.approx(few.high - few.low, abs=0.02)
    assert many.high - many.low < 0.6 * (few.high - few.low)


def test_own_thresholds_hide_what_one_threshold_shows():
    enrolled, probed = np.indices((10, 10)).reshape(2, -1)
    shifted = Trials(enrolled, probed, 10.0 * enrolled + (enrolled == probed))
    assert per_user_eer(shifted).value == 0
    assert one_threshold_eer(shifted).value > 0.4


def test_the_interval_takes_no_memory_for_each_pair_of_people():
    enrolled, probed = np.divmod(np.arange(150**2), 150)
    trials = Trials(enrolled, probed, np.random.default_rng(0).normal(size=150**2) + (enrolled == probed))
    tracemalloc.start()
    estimate = one_threshold_eer(trials)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert estimate.low < 0.31 < estimate.high  # the normal tail beyond half a deviation
    assert peak < 40_000_000
