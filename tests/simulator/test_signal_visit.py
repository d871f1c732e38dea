from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from gazekey.auth.policy import Policy
from gazekey.common.outcome import Status
from gazekey_sim.signal_visit import GazeNoise, SignalVisit
from gazekey_sim.traits import Traits

OWNER = Traits.of(7)
own_face = partial(np.zeros, 128)


@pytest.fixture(scope="module")
def look():
    visit = SignalVisit(0)
    return visit.enrol(visit.seat(OWNER), own_face)[0]


def log_in(look, seed, face=own_face, **settings):
    visit = SignalVisit(seed, **settings)
    gaze = visit.seat(OWNER)
    return visit.log_in(gaze, face, look), gaze, visit


def test_the_owner_passes_and_takes_longer_on_a_worse_camera(look):
    usual, worse = (
        [log_in(look, seed, noise=noise)[0] for seed in range(60)]
        for noise in (GazeNoise(), GazeNoise(wander=(2, 3)))
    )
    assert sum(outcome.status is Status.MATCH for outcome in usual) >= 58
    jumps = [np.mean([outcome.details["jumps"] for outcome in each]) for each in (usual, worse)]
    assert 3.5 < jumps[0] < jumps[1] - 1


def test_a_seed_repeats_the_dots_and_the_outcome(look):
    (first, _, visit), (again, _, same), (_, _, other) = (log_in(look, seed) for seed in (1, 1, 2))
    assert first == again
    assert visit.screen.history == same.screen.history != other.screen.history


def test_another_face_is_refused(look):
    assert "not recognised" in log_in(look, 1, face=partial(np.ones, 128))[0].message


def test_shut_eyes_get_no_dot(look):
    visit = SignalVisit(1)
    assert visit.log_in(lambda time: None, own_face, look).status is Status.NO_FACE
    assert not visit.screen.history


def test_a_replay_passes_only_against_the_dots_that_it_saw(look):
    _, recorded, _ = log_in(look, 1)
    passed = [
        SignalVisit(seed).log_in(recorded, own_face, look).status is Status.MATCH for seed in range(2, 100)
    ]
    assert not any(passed)
    same_dots = SignalVisit(1)
    same_dots.seat(OWNER)  # uses up the same chance as before
    assert same_dots.log_in(recorded, own_face, look).status is Status.MATCH


def test_blind_gaze_keeps_to_a_loose_bound(look):
    """The dots must not leak into the simulated camera's errors."""
    loose = Policy(alpha=0.1)
    outcomes = [SignalVisit(seed).log_in(lambda time: 0j, own_face, look, loose) for seed in range(300)]
    assert sum(outcome.status is Status.MATCH for outcome in outcomes) <= 30


def test_errors_last_with_the_person_and_grow_with_glasses():
    def noise_deg(traits, seed):
        visit = SignalVisit(seed, noise=GazeNoise(spread=0))
        look, _ = visit.enrol(visit.seat(traits), own_face)
        return np.hypot(*look.calibration.noise_deg) if look else np.inf

    people = [Traits.of(person) for person in range(15)]
    first, second = ([noise_deg(each, [each.face, day]) for each in people] for day in (0, 1))
    worn = [noise_deg(replace(each, glasses=True), [each.face, 0]) for each in people]
    assert np.corrcoef(first, second)[0, 1] > 0.4
    assert 2 < np.median(first) < np.median(worn) / 1.3
