from dataclasses import replace

import numpy as np
import pytest
import simpy

from gazekey.common.stimulus import Dot
from gazekey_eval.measures.stills import measure
from gazekey_sim.eyes import Eyes
from gazekey_sim.faces.model import roster_face
from gazekey_sim.faces.render import Renderer
from gazekey_sim.people.habits import ATTENTIVE, Habits
from gazekey_sim.people.person import Person
from gazekey_sim.realism.stills import errors, photograph
from gazekey_sim.traits import Sitting, Traits
from gazekey_sim.video.room_light import Light
from gazekey_sim.video.screen import Screen

TRAITS = replace(Traits.of(5), lapse_chance=0, blinks_per_second=0)


def misses(habits):
    """Degrees from a dot, for each of some sittings, from 0.5 to 2.5 s after it showed."""
    rows = []
    for seed in range(20):
        screen = Screen(simpy.Environment())
        eyes = Eyes.before(screen, 550, TRAITS, np.random.default_rng(seed), habits)
        screen.show(Dot(1, 1))
        screen.env.run(2.5)
        rows.append(abs(eyes.trace(np.linspace(0.5, 2.5, 40))[0] - screen.degrees(Dot(1, 1), 550)))
    return np.array(rows)


def test_eyes_stay_on_a_dot_miss_it_or_leave_it_and_come_back():
    assert misses(ATTENTIVE)[:, 5:].max() < 3
    assert misses(Habits(miss_chance=1)).min() > 5
    leaving = misses(Habits(leave_chance=1))
    assert np.median(leaving.max(axis=1)) > 4
    assert leaving[:, -1].max() < 3


def posture(habits):
    screen = Screen(simpy.Environment())
    person = Person(screen, TRAITS, Sitting.draw(np.random.default_rng(0)), np.random.default_rng(0), habits)
    screen.env.run(1)
    return replace(person.posture(), position=np.array([0, 0, 500.0]), turn=np.zeros(3))


@pytest.mark.parametrize(
    ("habits", "moves_mouth"), [(Habits(smiling_share=1), True), (Habits(droop_mm=2), False)]
)
def test_a_smile_and_heavy_lids_show_in_the_picture(habits, moves_mouth):
    renderer = Renderer(roster_face(8), Light())
    rest, changed = (renderer.draw(posture(each)).astype(int) for each in (ATTENTIVE, habits))
    change = np.abs(changed - rest)
    assert change[225:255].max() > 40
    assert (change[300:].max() > 20) == moves_mouth
    assert (renderer.draw(posture(ATTENTIVE)) == rest).all()


@pytest.mark.slow
def test_rendered_stills_err_about_as_much_as_real_ones(networks, tmp_path):
    def median(glasses):
        people = (replace(Traits.of(person), glasses=glasses) for person in range(100, 108))
        visits = ([measure(networks, photograph(each, n, tmp_path)) for n in range(2)] for each in people)
        return np.median([errors(each) for each in visits], axis=0)

    bare, worn = median(False), median(True)
    assert 2.4 < np.hypot(*bare[:2]) < np.hypot(*worn[:2]) < 6  # the steadiest real person has 2.4
    assert worn[4] < 0.7  # the raw vertical gain
