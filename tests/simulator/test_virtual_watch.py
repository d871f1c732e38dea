import math

import pytest

from gazekey.auth.policy import STANDARD
from gazekey.common.watch_state import State
from gazekey.watch.results import FaceSeen
from gazekey_sim.trials.watch import VirtualWatch


class Stranger:
    def __init__(self, key_seconds, passes):
        self._key_seconds, self._passes = key_seconds, passes

    def use_camera(self, now, action):
        return FaceSeen(present=True, track=1, distance=1.3), now

    def key_time(self, now, deadline):
        return now + self._key_seconds

    def follow_dot(self, now):
        return self._passes, now + 10


@pytest.mark.parametrize(
    ("key_seconds", "passes", "locked_after"), [(math.inf, True, 5), (6, True, 5), (2, False, 12)]
)
def test_the_camera_and_the_challenge_take_their_time(key_seconds, passes, locked_after):
    watch = VirtualWatch(STANDARD, camera=True)
    assert watch.run(Stranger(key_seconds, passes), 60) is State.LOCK
    assert watch.first_asked == pytest.approx(0.25, abs=0.26)
    assert watch.now - watch.first_asked == pytest.approx(locked_after, abs=0.26)


def test_every_challenge_is_counted_and_a_passed_one_does_not_lock():
    watch = VirtualWatch(STANDARD, camera=True)
    assert watch.run(Stranger(2, passes=True), 60) is None
    assert (watch.counts[State.CHALLENGE], watch.counts[State.LOCK]) == (5, 0)
