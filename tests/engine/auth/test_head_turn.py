from unittest.mock import Mock

import numpy as np
import pytest

from gazekey.auth.head_turn import FACE_WAITS, HeadTurn
from gazekey.common.sample import GAZE_FEATURES, Need, Sample
from support.eyes import OWNER


@pytest.fixture
def turn():
    return HeadTurn(Mock(), lambda chances, kind: len(chances) - 1)


@pytest.mark.parametrize(("yaw", "side"), [(5, -1), (-5, 1)])
def test_the_first_turn_is_toward_the_camera(turn, yaw, side):
    turn.see(Sample(0, turn=np.array([yaw, 0])))
    assert (turn.shows_right_face, turn.has_begun) == (False, False)
    turn.start(1)
    assert turn.arrow.x == side


def test_a_still_head_is_measured_less_often(turn):
    turn.start(1)
    turn.see(Sample(1, gaze_features=np.zeros(GAZE_FEATURES)))
    assert [turn.is_worth_measuring(time) for time in (0.9, 1.03, 1.2)] == [False, False, True]
    turn.see(Sample(1.03, turn=np.array([1, 0])))
    assert turn.is_worth_measuring(1.06)


def test_the_face_is_compared_again_after_a_secret_wait(turn):
    turn.start(1)
    turn.see(Sample(1, embedding=OWNER))
    assert [turn.needs(1 + FACE_WAITS[-1] + more) for more in (-0.01, 0.01)] == [Need.TRACK, Need.FACE]
