"""What ends the wait before the first dot, and what the user is told meanwhile."""

import math

import numpy as np
import pytest

from gazekey.auth import face_wait
from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.face_wait import FACE_WAIT_SECONDS, KEY_WAIT_SECONDS, FaceWait
from gazekey.auth.tints import Tints
from gazekey.common.sample import GAZE_FEATURES, Need, Sample
from gazekey.common.stimulus import NO_TINT, Hint, Tint
from support.eyes import OWNER


def wait_for(wait, *, key_at=0.0, fps=30, track=lambda now: 1, clear=True, chin=lambda now: 0, **fields):
    """Returns when it ended, the timed events, and what each frame was searched for."""
    events, needs, now = [], [], 0.0
    while wait.face is None and wait.outcome is None:
        now += 1 / fps
        wait.awaits_key &= now < key_at
        needs.append(need := wait.needs(now))
        seen = track(now) is not None
        features = np.zeros(GAZE_FEATURES) if seen and Need.GAZE in need else None
        face = OWNER if seen and clear and Need.FACE in need else None
        turn = np.array([0, chin(now)])
        wait.see(Sample(now, track(now), turn=turn, gaze_features=features, embedding=face, **fields))
        events += [(now, event) for event in wait.advance(now)]
    return now, events, needs


def tints():
    return Tints(choose_with(np.random.default_rng(0)))


def test_without_a_key_no_face_is_read_and_no_tint_shown():
    wait = FaceWait(awaits_key=True, tints=tints())
    ended, events, needs = wait_for(wait, key_at=math.inf)
    assert (wait.outcome.message, ended) == (face_wait.NO_KEY, pytest.approx(KEY_WAIT_SECONDS, abs=0.1))
    assert set(needs) == {Need.GAZE}
    assert not [event for _, event in events if isinstance(event, Tint)]


def test_the_wait_for_a_face_begins_at_the_key():
    wait = FaceWait(awaits_key=True)
    ended, _, _ = wait_for(wait, key_at=6, track=lambda now: None)
    assert (wait.outcome.message, ended) == (face_wait.NO_FACE, pytest.approx(6 + FACE_WAIT_SECONDS, abs=0.1))


def test_an_empty_seat_gets_one_tint_and_then_advice():
    wait = FaceWait(tints=tints())
    _, events, _ = wait_for(wait, track=lambda now: None)
    assert sum(isinstance(event, Tint) for _, event in events) == 1
    assert [(round(time), event) for time, event in events if isinstance(event, Hint)] == [
        (0, Hint.FOLLOW),
        (1, Hint.FIT),
    ]


def test_the_face_must_hold_one_track_for_three_frames():
    wait = FaceWait()
    ended, _, needs = wait_for(wait, track=lambda now: round(min(now, 1) * 30) // 2)
    assert 1 < ended < 1.1
    assert wait.face.track == 15
    assert Need.FACE not in needs[0]


def test_a_face_that_cannot_be_read_is_told_from_none():
    wait = FaceWait()
    _, events, _ = wait_for(wait, clear=False, distance_mm=900)
    assert (wait.outcome.message, events[-1][1]) == (face_wait.UNCLEAR, Hint.CLOSER)


def test_a_slow_camera_gets_a_moment_to_speed_up():
    wait = FaceWait(min_fps=10)
    ended, _, _ = wait_for(wait, fps=8)
    assert (wait.outcome.message, ended) == (face_wait.TOO_SLOW, pytest.approx(1, abs=0.01))


def test_the_time_for_a_raised_chin_comes_on_top():
    wait = FaceWait()
    ended, _, _ = wait_for(wait, chin=lambda now: 25 * (now > 3), track=lambda now: 1 if now > 3 else None)
    assert (wait.outcome, ended) == (None, pytest.approx(3 + face_wait.CHIN_WAIT_SECONDS, abs=0.2))


def test_a_raised_chin_is_not_looked_for_before_the_key_or_in_a_replay():
    replay = FaceWait()
    replay.awaits_pose = False
    assert replay.advance(0) == [Hint.FOLLOW]
    assert wait_for(replay, chin=lambda now: 25)[0] < 0.2
    ended, _, _ = wait_for(FaceWait(awaits_key=True), key_at=3, chin=lambda now: 25)
    assert ended == pytest.approx(3 + face_wait.CHIN_WAIT_SECONDS, abs=0.2)


def test_frames_from_before_a_raised_chin_do_not_count():
    ended, _, _ = wait_for(FaceWait(), chin=lambda now: 25 * (0.09 < now < 0.99))
    assert ended == pytest.approx(1 + 2 / 30)


def test_a_face_without_the_light_is_read_once_and_gets_two_tints_and_their_time():
    wait = FaceWait(tints=(shown := tints()))
    wait.advance(0)
    assert wait.due == shown.due
    ended, _, needs = wait_for(wait, colour=np.zeros(2))
    assert wait.outcome.message == face_wait.TOO_BRIGHT
    assert ended == pytest.approx(shown.changes[1].sent + face_wait.LIGHT_WAIT_SECONDS, abs=0.04)
    assert set(needs[3:]) == {Need.COLOUR}


@pytest.mark.parametrize(("fps", "message"), [(30, face_wait.TOO_BRIGHT), (8, face_wait.TOO_SLOW)])
def test_a_face_that_comes_late_does_not_stretch_the_wait(fps, message):
    wait = FaceWait(min_fps=10, tints=(shown := tints()))
    shown.advance = lambda now: [NO_TINT] * bool(wait.outcome)
    ended, events, _ = wait_for(wait, fps=fps, track=lambda now: 1 if now > 3.2 else None, colour=np.zeros(2))
    assert (wait.outcome.message, ended) == (message, pytest.approx(FACE_WAIT_SECONDS + 1 / fps, abs=0.04))
    assert NO_TINT not in [event for _, event in events]


@pytest.mark.parametrize("case", ["no tints", "a replay", "no colour"])
def test_where_the_light_cannot_tell_it_holds_nothing_up(case):
    wait = FaceWait(tints=None if case == "no tints" else tints())
    wait.awaits_light = case != "a replay"
    wait_for(wait, colour=None if case == "no colour" else np.zeros(2))
    assert wait.face


def test_the_light_is_judged_from_the_end_of_the_wait():
    ended, _, _ = wait_for(FaceWait(tints=(shown := tints())))
    assert shown.judged_from == ended


def test_a_skipped_frame_is_no_slow_camera_and_a_face_once_read_is_kept():
    wait = FaceWait(min_fps=10)
    for time, face in ((0.0, None), (0.3, None), (0.33, OWNER), (0.36, None)):
        wait.see(Sample(time, 1, gaze_features=np.zeros(GAZE_FEATURES), embedding=face))
    wait.advance(0.36)
    assert wait.face.time == 0.33
