"""Each liveness check by itself: what it asks of a frame, and exactly when it answers."""

import math
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.contrast import Contrast, Share
from gazekey.auth.liveness.eye_depth import EyeDepthCheck
from gazekey.auth.liveness.prompt import PromptCheck
from gazekey.auth.liveness.relief import ReliefCheck, shows_relief
from gazekey.auth.liveness.skin import SkinCheck
from gazekey.auth.liveness.smile import SmileCheck
from gazekey.auth.liveness.steps import SHIFTS
from gazekey.common.sample import GAZE_FEATURES, Need, Relief, Sample
from support.eyes import LOOK, OWNER

GAZE = np.zeros(GAZE_FEATURES)


def turning(turned, by_nose):
    return [Sample(1, relief=Relief(turned, by_nose))] * 3


def test_relief_needs_both_its_size_and_its_share_of_the_turn():
    seen = [shows_relief(turning(*degrees)) for degrees in ((6, 4), (5, 3), (12, 4))]
    assert seen == [True, False, False]


def test_relief_asks_for_the_face_only_when_it_shows_and_passes_only_with_both():
    turn = SimpleNamespace(opens=1, face_due=math.inf, is_worth_measuring=lambda time: True)
    check = ReliefCheck(SimpleNamespace(turn=turn, look=LOOK))
    turn.samples, turn.shows_right_face = turning(6, 0), True
    check.see(Sample(1))
    assert (check.needs(0), check.needs(1), check.answer()) == (Need.TRACK, Need.GAZE | Need.RELIEF, None)
    turn.samples = turning(6, 4)
    assert Need.FACE in check.needs(1)
    turn.face_due = 1.5
    assert (Need.FACE in check.needs(1.2), Need.FACE in check.needs(1.6)) == (False, True)
    check.see(Sample(1))
    assert (check.answer(), check.needs(2)) == (Answer.PASSED, Need.TRACK)


def eyes_at(deeper_mm, turn_deg):
    turns = np.linspace(-turn_deg, turn_deg, 20)
    irises = (LOOK.eye_depth_mm + deeper_mm) * np.radians(turns)
    return [
        Sample(1, turn=np.array([turn, 0]), iris_mm=iris) for turn, iris in zip(turns, irises, strict=True)
    ]


@pytest.mark.parametrize(
    ("deeper_mm", "turn_deg", "answer"),
    [(0, 15, Answer.PASSED), (3.2, 15, None), (9, 15, Answer.FAILED), (9, 5, None)],
)
def test_the_eyes_fail_only_clearly_and_after_a_full_turn(deeper_mm, turn_deg, answer):
    turn = SimpleNamespace(samples=eyes_at(deeper_mm, turn_deg), is_worth_measuring=lambda time: True)
    check = EyeDepthCheck(SimpleNamespace(turn=turn, look=LOOK))
    check.see(Sample(1))
    assert (check.answer(), check.needs(1)) == (None, Need.GAZE)
    check.see(Sample(1, gaze_features=GAZE))
    assert (check.answer(), check.needs(1)) == (answer, Need.TRACK if answer else Need.GAZE)
    turn.samples = eyes_at(0, 15)
    check.see(Sample(1, gaze_features=GAZE))
    assert check.answer() is (answer or Answer.PASSED)


def reflection(*, chance_late=0.0, late=0.0, share=0.9, unveiled_chance_late=0.0):
    """No single step stands out."""
    fits = np.zeros((3, len(SHIFTS)))
    return SimpleNamespace(
        reflection=SimpleNamespace(
            expected=LOOK.echo,
            is_timed=True,
            steps=Mock(delay=LOOK.echo.delay + late, fits=fits, chance_later_than=lambda _: chance_late),
            unveiled=Mock(chance_later_than=lambda _: unveiled_chance_late),
            contrast=Mock(earliest=lambda _: Share(share, 0.05), by_step=list),
        )
    )


@pytest.mark.parametrize(("chance", "answer"), [(0.01, Answer.PASSED), (0.5, None), (0.9999, Answer.FAILED)])
def test_prompt_weighs_all_the_steps(chance, answer):
    assert PromptCheck(reflection(chance_late=chance)).answer() is answer


@pytest.mark.parametrize(
    ("seen", "answer"),
    [
        ({}, Answer.PASSED),
        ({"share": 0.65}, Answer.PASSED),
        ({"share": 0.65, "late": 0.015}, None),
        ({"share": 0.56}, None),
        ({"share": 0.56, "late": -0.02}, None),
        ({"unveiled_chance_late": 0.5}, None),
        ({"share": 0.2}, Answer.FAILED),
    ],
)
def test_skin_needs_its_contrast_and_more_of_it_if_the_light_is_late(seen, answer):
    assert SkinCheck(reflection(**seen)).answer() is answer


@pytest.mark.parametrize(("early", "error", "judged"), [(6, 1, 6), (2, 1, 4), (2, 0.036, 8), (2, 0.01, 12)])
def test_contrast_is_judged_on_the_first_light_that_is_exact_enough(early, error, judged):
    since, ones, features = np.where(np.arange(12) < early, 0.01, 0.1), np.ones(12), np.arange(12.0)
    contrast = Contrast(ones, since, ones, ones, features, 0.1)
    assert contrast.earliest(error).share == pytest.approx(features[:judged].mean())


@pytest.mark.parametrize("is_owner", [True, False])
def test_a_smile_counts_only_once_the_right_face_shows_it(is_owner):
    meter, face = Mock(share=0.5), Mock(matches=Mock(return_value=is_owner))
    check = SmileCheck(SimpleNamespace(smile=meter, face=face))
    assert check.needs(0) == Need.TRACK
    meter.share = 1
    check.see(Sample(0))
    assert (check.needs(0), check.answer()) == (Need.FACE, None)
    check.see(Sample(0, embedding=OWNER))
    assert (check.answer() is Answer.PASSED, meter.restart.called) == (is_owner, not is_owner)
    if is_owner:
        check.see(Sample(0, embedding=OWNER))
        assert check.needs(0) == Need.TRACK
    face.matches.assert_called_once_with(OWNER, turning=True)
