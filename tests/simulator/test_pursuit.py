import numpy as np
import pytest
import simpy

from gazekey_sim.eyes import Eyes
from gazekey_sim.people.pursuit import PursuingEyes
from gazekey_sim.traits import Traits


def watch(kind, dots, interval, person=3):
    """The eyes, and their gaze before each next dot."""
    eyes, gaze = kind(simpy.Environment(), Traits.of(person), np.random.default_rng(0)), []
    for dot in dots:
        if dot is not None:
            eyes.notice(dot)
        eyes.env.run(eyes.env.now + interval)
        gaze.append(eyes.gaze(eyes.env.now))
    return eyes, np.array(gaze)


def test_jumps_are_answered_as_before():
    jumps = [10, -10 + 5j, 3j, -8j] * 3
    assert (watch(PursuingEyes, jumps, 0.4)[1] == watch(Eyes, jumps, 0.4)[1]).all()


@pytest.mark.parametrize("person", range(4))
def test_a_glide_is_followed_smoothly_at_a_lasting_gain(person):
    glide = np.linspace(-10, 10, 51)
    eyes, gaze = watch(PursuingEyes, [-10, *[None] * 49, *glide[1:], *[None] * 30], 0.04, person)
    assert np.median(np.diff(gaze[55:100]).real) == pytest.approx(eyes.gain * 0.4, rel=0.03)
    assert 0.5 < np.mean(glide[10:] - gaze[59:100].real) < 3.5
    assert abs(gaze[-1] - 10) < 1.5
    assert watch(PursuingEyes, [], 0, person)[0].gain == eyes.gain != watch(PursuingEyes, [], 0, 9)[0].gain
