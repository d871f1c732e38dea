"""The dots' windows and their scores, step by step."""

import math
from unittest.mock import Mock

import numpy as np
import pytest

from gazekey.auth.challenge.dots import DotChallenge
from gazekey.auth.challenge.freshness import ALPHA, MAX_JUMPS, DrawKind, FreshnessTest, choose_with
from gazekey.auth.challenge.second_factor import LEAD_SECONDS, SecondFactor
from gazekey.auth.challenge.targets import EDGE_WEIGHT, TargetPool
from gazekey.auth.evidence import Answer
from gazekey.common.sample import GAZE_FEATURES, Need, Sample
from support.eyes import AREA, DISTANCE, LOOK

POOL = TargetPool.on_display(AREA, DISTANCE)
GAZE = np.zeros(GAZE_FEATURES)


def two_dots(face, alpha=ALPHA):
    """The first one's window runs from 0.35 to 0.5, and its face is due at 0.425."""

    def choose(chances, kind):
        return len(chances) - 1 if kind is DrawKind.FACE_DELAY else int(chances.argmax())

    dots = DotChallenge(LOOK, POOL, face, alpha, choose, tracker=False)
    dots.advance(0)
    dots.advance(0.4)
    return dots


def test_a_window_reads_the_eyes_at_intervals_and_the_face_once_at_its_secret_moment():
    dots, needs = two_dots(face := Mock()), []
    for time in (0.3, 0.36, 0.38, 0.415, 0.43, 0.47, 0.49):
        needs.append(need := dots.needs(time))
        dots.see(Sample(time, 1, gaze_features=GAZE if need else None, embedding=time))
    track, gaze = Need.TRACK, Need.GAZE
    assert needs == [track, gaze, track, gaze, gaze | Need.FACE, track, gaze]
    dots.advance(0.495)
    assert (dots.first_dot_at, dots.due) == (0, pytest.approx(0.5))
    dots.advance(0.5)
    face.matches.assert_called_once_with(0.43)


@pytest.mark.parametrize(("face", "alpha"), [(Answer.FAILED, ALPHA), (Answer.PASSED, 1)])
def test_no_dot_follows_an_answer_or_a_wrong_face(face, alpha):
    dots = two_dots(Mock(answer=lambda: face), alpha)
    assert (dots.advance(0.85), dots.needs(0.86)) == ([], Need.TRACK)


def test_the_edge_is_likelier_and_the_first_dot_may_be_anywhere():
    pool = TargetPool.on_display(AREA, DISTANCE)
    assert (pool.weights == EDGE_WEIGHT).sum() == 2 * 11 + 2 * 5
    assert pool.chances_after(None).min() > 0


def test_a_reading_that_is_no_number_scores_nothing_and_the_last_jump_ends_it():
    test = FreshnessTest(POOL, np.ones(2), choose=choose_with(np.random.default_rng(0)))
    test.draw()
    test.score(np.array([1, np.nan]))
    assert test.evidence == 0
    test.evidence, test.scored = -0.9 * math.log(ALPHA), MAX_JUMPS + 1
    assert test.failed


def test_a_tracker_that_has_passed_waits_for_the_camera():
    second = SecondFactor(POOL, 0.5)
    for step, (target, looked_at) in enumerate([(0, 0), (76, 76), (10, 66), (66, 10), (0, 76)]):
        second.follow(target)
        second.see(
            np.array([step + 0.5 - LEAD_SECONDS]), POOL.degrees[[looked_at]] - POOL.degrees.mean(axis=0)
        )
        second.score(step, step + 1)
    assert second.passed
