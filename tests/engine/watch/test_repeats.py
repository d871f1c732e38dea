import numpy as np
import pytest

from gazekey.watch.repeats import Freeze, Loop


def swaying(seconds, seed):
    """A head's place, a hundred times a second."""
    rng, place, places = np.random.default_rng(seed), np.zeros(3), []
    for _ in range(seconds * 100):
        places.append(place := 0.993 * place + rng.normal(0, 0.1, 3))
    return np.array(places)


def first_loop(place_at, seconds):
    loop, rng = Loop(3), np.random.default_rng(0)
    times = np.arange(0, seconds, 0.25) + rng.uniform(0, 0.06, seconds * 4)
    return next((time for time in times if loop.see(place_at(time) + rng.normal(0, 0.03, 3), time)), None)


@pytest.mark.parametrize("length", [3.13, 20.4, 100.1])
def test_a_loop_is_noticed_soon_after_it_has_gone_round(length):
    film = swaying(101, 0)
    assert length < first_loop(lambda time: film[int(time % length * 100)], 150) < length + 20


def test_a_living_head_and_one_that_keeps_coming_back_to_rest_are_no_loop():
    head = swaying(601, 1)
    assert first_loop(lambda time: head[int(time * 100)], 600) is None
    assert first_loop(lambda time: head[int(time * 100)] * (head[int(time * 100), 0] > 0), 600) is None


def test_only_seconds_of_the_same_frame_are_frozen():
    freeze, frames = Freeze(), np.random.default_rng(0).integers(0, 255, (2, 48, 64, 3), np.uint8)
    assert not any(freeze.see(frames[time // 3 % 2], time) for time in range(12))
    assert freeze.see(frames[1], 12)
