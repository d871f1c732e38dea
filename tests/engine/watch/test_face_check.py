import pytest

from gazekey.auth.evidence import Answer
from gazekey.common.sample import Need, Sample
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
    check = FaceCheck([LOOK], 1.0)
    check.see(Sample(0, 1, embedding=face_at(distance), **view))
    assert check.result.distance == pytest.approx(reported)


@pytest.mark.parametrize(("threshold", "ends"), [(1.0, True), (0.95, False)])
def test_only_a_face_within_the_threshold_ends_the_check_at_once(threshold, ends):
    check = FaceCheck([LOOK], threshold)
    check.see(Sample(0, 1, embedding=face_at(0.97)))
    check.advance(0)
    assert (check.outcome is not None) == ends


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
    check = FaceCheck([LOOK], 1.0, [SecondFrame(Answer.PASSED), SecondFrame(answer)])
    assert check.needs(0) == Need.FACE | Need.COLOUR
    for now in (0, 0.1 if answer else MAX_SECONDS):
        assert check.outcome is None
        check.see(Sample(now, 1, embedding=face_at(OWNER)))
        check.advance(now)
    assert check.outcome is not None
    assert check.result.live == (answer is Answer.PASSED)
