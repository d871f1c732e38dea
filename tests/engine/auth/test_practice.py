"""Framing and practice, on made-up samples."""

from dataclasses import replace

import numpy as np
import pytest

from gazekey.auth.challenge.targets import to_degrees
from gazekey.auth.enrolment import Enrolment
from gazekey.auth.framing import KEY_SECONDS, Advice, Framing, advise
from gazekey.auth.policy import Display
from gazekey.auth.practice import Practice
from gazekey.common.outcome import Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Area, Dot

AREA = Area(310, 174)
FACE = Sample(0, track=1, gaze_features=np.zeros(9))


def run(procedure, sample=FACE, follows=True, until=100):
    """Returns what was shown, all that was asked of the frames, and when it ended."""
    shown, needs, dots, rng = [], Need.TRACK, [(-1, Dot(0, 0))], np.random.default_rng(0)
    for now in np.arange(0, until, 1 / 30):
        needs |= procedure.needs(now)
        seen = next(dot for at, dot in reversed(dots) if at <= now - 0.25)
        gaze = to_degrees(np.array([seen]), AREA, sample.distance_mm)[0] * follows
        features = np.array([*gaze, *gaze, *gaze, gaze[1], 0, 0]) + rng.normal(0, 0.3, 9)
        procedure.see(replace(sample, time=now, gaze_features=features if sample.track else None))
        shown += (events := procedure.advance(now))
        dots += [(now, event) for event in events if isinstance(event, Dot)]
        if procedure.outcome:
            break
    return shown, needs, now


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({}, Advice.GOOD),
        ({"track": None}, Advice.NO_FACE),
        ({"distance_mm": 900}, Advice.CLOSER),
        ({"distance_mm": 250}, Advice.FURTHER),
        ({"brightness": 20}, Advice.MORE_LIGHT),
        ({"brightness": 250}, Advice.LESS_LIGHT),
        ({"turn": np.array([0, -35])}, Advice.STRAIGHT),
        ({"has_glare": True}, Advice.GLARE),
    ],
)
def test_the_advice_names_the_fault_and_one_odd_frame_does_not_change_it(change, advice):
    odd = replace(FACE, **change)
    assert (advise([odd] * 7 + [FACE]), advise([FACE] * 7 + [odd])) == (advice, Advice.GOOD)


def test_nothing_flickers_or_moves_before_the_key():
    framing = Framing(Enrolment(Display(AREA)), awaits_key=True)
    shown, _, ended = run(framing)
    assert (shown, framing.outcome.status, round(ended)) == ([], Status.CANCELLED, KEY_SECONDS)


def test_the_displays_reports_reach_the_enrolment_behind_the_framing():
    enrolment = Enrolment(Display(AREA))
    assert Framing(enrolment, awaits_key=True).tints is enrolment.tints


def test_without_a_key_only_a_poor_framing_costs_time():
    good, dark = (
        run(Framing(Practice(AREA), awaits_key=False), each)[2]
        for each in (FACE, replace(FACE, brightness=20))
    )
    assert (good < 11, 3.5 < dark - good < 4.5) == (True, True)


def test_practice_tells_following_from_staring_and_measures_nothing_but_the_gaze():
    following, staring = Practice(AREA), Practice(AREA)
    (_, needs, ended), (_, _, also_ended) = run(following), run(staring, follows=False)
    assert (following.outcome.status, staring.outcome.status) == (Status.OK, Status.POOR)
    assert following.outcome.details["reaction_ms"] == pytest.approx(250, abs=50)
    assert (needs, ended) == (Need.GAZE, also_ended)


def test_practice_with_nobody_there_shows_no_dot():
    practice = Practice(AREA)
    assert (run(practice, Sample(0))[0], practice.outcome.status) == ([], Status.NO_FACE)
