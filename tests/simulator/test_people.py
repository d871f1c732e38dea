from dataclasses import replace

import numpy as np
import pytest
import simpy
from hypothesis import given
from hypothesis import strategies as st

from gazekey.common.stimulus import Dot
from gazekey_sim.eyes import Eyes
from gazekey_sim.people.person import Person
from gazekey_sim.people.pupil import Pupil, steady_pupil_mm
from gazekey_sim.people.saccade import SETTLING_SECONDS, kinds, path
from gazekey_sim.people.wander import Wander
from gazekey_sim.traits import Sitting, Traits
from gazekey_sim.video.screen import Screen

people = st.integers(0, 10**7)
places = st.complex_numbers(max_magnitude=40)


def eyes_of(traits, place=0j):
    return Eyes(simpy.Environment(), traits, np.random.default_rng(0), place)


def test_people_differ_more_than_days_and_days_more_than_sittings():
    def apart(first, second):
        shapes = ([Traits.of(*each(n)).saccade_shape for n in range(60)] for each in (first, second))
        return np.linalg.norm(np.subtract(*shapes), axis=1).mean()

    sittings = apart(lambda n: (n, 0, 0), lambda n: (n, 0, 1))
    days = apart(lambda n: (n, 0, 0), lambda n: (n, 1, 0))
    assert 0 < sittings < days < apart(lambda n: (n, 0, 0), lambda n: (n + 60, 0, 0)) / 2


def test_age_and_fatigue_slow_the_eyes_and_narrow_the_pupils():
    young = Traits.of(3)
    for changed in (young.aged(70), young.tired(1)):
        assert changed.reaction_seconds > young.reaction_seconds
        assert changed.saccade_seconds(10) > young.saccade_seconds(10)
        assert changed.dark_pupil_mm < young.dark_pupil_mm
    assert young.aged(70).aged(young.age).dark_pupil_mm == pytest.approx(young.dark_pupil_mm)


def test_imitation_moves_only_the_named_traits():
    own, victim = Traits.of(1), Traits.of(2)
    copied = {"fixation_seconds": victim.fixation_seconds, "saccade_shape": victim.saccade_shape}
    assert own.toward(victim, 1, copied) == replace(own, **copied)
    assert own.toward(victim, 0, copied) == own


@given(people, places, places)
def test_a_saccade_runs_from_its_origin_to_its_landing_without_a_step(person, origin, aim):
    saccade = eyes_of(Traits.of(person, 0), origin).saccade(aim)
    trace = path([saccade], np.arange(0, saccade.seconds + SETTLING_SECONDS + 0.002, 1e-4))
    assert trace[0] == pytest.approx(origin, abs=1e-6)
    assert trace[-1] == pytest.approx(origin + saccade.jump, abs=1e-6)
    assert abs(np.diff(trace)).max() <= 0.05 * abs(saccade.jump) + 1e-9
    assert sum(kinds(saccade.jump)) == pytest.approx(1)


def test_the_renderer_and_the_tracker_see_the_same_eyes():
    screen, sitting = Screen(simpy.Environment()), Sitting.draw(np.random.default_rng(0))
    traits = replace(Traits.of(5), blinks_per_second=3)
    person = Person(screen, traits, sitting, np.random.default_rng(0))
    screen.show(Dot(1, 1))
    time, postures = np.arange(0.002, 1.5, 0.002), []
    for now in time:
        screen.env.run(now)
        postures.append(person.posture())
    gaze, closure = person.eyes.trace(time)
    mm = np.array([screen.locate(Dot(0, 0)) - each.looking_at for each in postures])
    assert np.degrees(mm / sitting.position[2]) @ (1, 1j, 0) == pytest.approx(gaze)
    assert [each.blink for each in postures] == pytest.approx(closure)
    assert closure.max() == 1
    assert np.linalg.norm(postures[-1].looking_at - screen.locate(Dot(1, 1))) < 25


def test_eyes_do_not_move_toward_a_dot_before_they_could_have_seen_it():
    for person in range(50):
        eyes = eyes_of(Traits.of(person))
        eyes.notice(10 + 0j)
        eyes.env.run(2)
        assert eyes.gaze(0.1) == 0
        assert abs(eyes.gaze(2) - 10) < 3.5


@pytest.mark.parametrize(("rate", "moves"), [(0, False), (2, True)])
def test_microsaccades_stay_near_the_fixated_place(rate, moves):
    eyes = eyes_of(replace(Traits.of(0), microsaccades_per_second=rate))
    eyes.env.run(eyes.env.process(eyes.look(5, 20)))
    gaze, _ = eyes.trace(np.arange(0.16, 20, 0.002))
    assert (abs(gaze - gaze[0]).max() > 0.2) == moves
    assert abs(gaze - gaze[0]).max() < 1.5


def test_the_pupil_waits_then_narrows_faster_than_it_widens():
    traits = replace(Traits.of(0), pupil_unrest=0)
    time = np.arange(0, 40, 0.01)
    size = Pupil(np.random.default_rng(0)).follow(time, traits, lambda t: np.where(abs(t - 6) < 4, 900.0, 9))
    wide, narrow = steady_pupil_mm(traits, np.array([9, 900]))
    assert size.mean(axis=1)[[0, 215, 990, -1]] == pytest.approx([wide, wide, narrow, wide], abs=0.01)
    first, last = time[size.mean(axis=1) < (wide + narrow) / 2][[0, -1]]
    assert traits.pupil_delay_seconds < first - 2 < (last - 10) / 2


@given(st.floats(0, 0.05), st.floats(0, 0.01))
def test_wander_has_unit_spread_however_it_is_cut(seconds, smoothing):
    whole, parts = (Wander(seconds, 250, 4, np.random.default_rng(0), smoothing) for _ in range(2))
    values = whole.take(8000)
    assert values.std() == pytest.approx(1, abs=0.08)
    assert np.allclose(np.vstack([parts.take(rows) for rows in (1, 0, 7999)]), values)
