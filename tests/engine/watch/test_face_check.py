import cv2
import numpy as np
import pytest

from gazekey.auth.evidence import Answer
from gazekey.common.sample import Need, Sample
from gazekey.vision.eye_picture import eye_change
from gazekey.watch.actions import CheckFace
from gazekey.watch.face_check import MAX_SECONDS, FaceCheck
from support.eyes import LOOK, face_at

OWNER, STRANGER = 0.6, 1.3


@pytest.mark.parametrize(
    ("distance", "view", "reported"),
    [
        (STRANGER, {}, STRANGER),
        (STRANGER, {"turn": (25, 0), "confidence": 13}, STRANGER),
        (STRANGER, {"turn": (40, 0)}, None),
        (STRANGER, {"confidence": 5}, None),
        (OWNER, {"turn": (40, 0)}, OWNER),
        (OWNER, {"brightness": 3}, None),
    ],
)
def test_a_poor_view_is_no_evidence_of_a_stranger(distance, view, reported):
    check = FaceCheck([LOOK], CheckFace(1.0))
    check.see(Sample(0, 1, embedding=face_at(distance), **view))
    assert check.result.distance == pytest.approx(reported)


@pytest.mark.parametrize(("threshold", "ends"), [(1.0, True), (0.95, False)])
def test_only_a_face_within_the_threshold_ends_the_check_at_once(threshold, ends):
    check = FaceCheck([LOOK], CheckFace(threshold))
    check.see(Sample(0, 1, embedding=face_at(0.97)))
    check.advance(0)
    assert (check.outcome is not None) == ends


def eyes_at(shift):
    """A made-up picture with two pupils."""
    picture = cv2.GaussianBlur(
        np.random.default_rng(0).normal(0, 40, (64, 128)).astype(np.float32), (0, 0), 2
    )
    for x in (34, 94):
        cv2.circle(picture, (x + shift, 32), 4, -20, -1)
    return picture


@pytest.mark.parametrize(("earlier", "moved"), [(None, False), (eyes_at(0), False), (eyes_at(3), True)])
def test_the_eyes_are_compared_with_an_earlier_check(earlier, moved):
    check = FaceCheck([LOOK], CheckFace(1.0, earlier_eyes=earlier))
    check.see(Sample(0, 1, embedding=face_at(OWNER), eye_picture=eyes_at(0)))
    assert check.result.moved == moved


@pytest.mark.parametrize(("track", "shift", "moved"), [(1, 3, True), (1, 0, False), (2, 3, False)])
def test_awaited_motion_must_be_of_the_face_that_was_compared(track, shift, moved):
    check = FaceCheck([LOOK], CheckFace(1.0, await_motion=True))
    check.see(Sample(0, 1, embedding=face_at(OWNER), eye_picture=eyes_at(0)))
    check.advance(0)
    assert (check.outcome, check.needs(0.1)) == (None, Need.EYE_PICTURE)
    check.see(Sample(0.1, track, eye_picture=eyes_at(shift)))
    check.advance(0.1)
    assert (check.result.moved, check.outcome is not None) == (moved, moved)


def test_a_blank_picture_shows_no_change():
    blank = np.zeros((64, 128), np.float32)
    assert eye_change(blank, eyes_at(0)) == eye_change(eyes_at(0), blank) == eye_change(blank, blank) == 0


class SecondFrame:
    """A liveness check that answers on its second frame."""

    def __init__(self, answer):
        self._answers = [None, None, answer]

    def needs(self, time):
        return Need.COLOUR

    def see(self, sample):
        self._answers.pop(0)

    def answer(self):
        return self._answers[0]


@pytest.mark.parametrize("answer", [*Answer, None])
def test_a_face_is_live_only_if_every_liveness_check_passed(answer):
    check = FaceCheck([LOOK], CheckFace(1.0), [SecondFrame(Answer.PASSED), SecondFrame(answer)])
    assert check.needs(0) == Need.FACE | Need.EYE_PICTURE | Need.COLOUR
    for now in (0, 0.1 if answer else MAX_SECONDS):
        assert check.outcome is None
        check.see(Sample(now, 1, embedding=face_at(OWNER)))
        check.advance(now)
    assert check.outcome is not None
    assert check.result.live == (answer is Answer.PASSED)
