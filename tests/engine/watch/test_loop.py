import itertools
import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazekey.auth.policy import LEVELS
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.watch_state import State
from gazekey.watch.actions import (
    AskForPassword,
    CheckFace,
    CheckLight,
    CloseCamera,
    CloseTracker,
    Lock,
    ReadEyes,
    RepeatLock,
)
from gazekey.watch.loop import WatchLoop
from gazekey.watch.results import (
    AttemptBegan,
    CameraBusy,
    CameraFailed,
    DotFailed,
    DotPassed,
    EyesSeen,
    LightSeen,
    LockTried,
    NoVeil,
    PasswordConfirmed,
    PasswordGiven,
    Paused,
    Resumed,
    SessionSeen,
)
from support.watch_driver import (
    LIT,
    NOBODY,
    OTHER_EYES,
    OWN_EYES,
    OWNER,
    PHOTO,
    STRANGER,
    TURNED_AWAY,
    UNLIT,
    Watch,
    after_a_break,
)


@pytest.fixture
def watch():
    return Watch()


def test_one_bad_check_or_a_short_absence_disturbs_nobody(watch):
    states = watch.run(100, lambda now: STRANGER if now == 0 else NOBODY if 30 < now < 40 else OWNER)
    assert list(states) == [State.WATCHING]


def test_a_stranger_is_challenged_and_locked_out_however_long_the_owner_sat(watch):
    watch.run(600)
    states = watch.run(100, after_a_break(STRANGER))
    assert states[State.CHALLENGE] < 0.5
    assert states[State.LOCK] == pytest.approx(states[State.CHALLENGE] + 5, abs=0.11)
    assert len(watch.times(Lock)) == 1


def test_slight_suspicion_adds_up(watch):
    assert 1 < watch.run(20, replace(OWNER, distance=1.1))[State.CHALLENGE] < 10


def test_strict_security_tightens_the_face_distances():
    standard, strict = Watch(), Watch("strict")
    assert list(standard.run(30, replace(OWNER, distance=1.06))) == [State.WATCHING]
    assert State.CHALLENGE in strict.run(30, replace(OWNER, distance=1.06))


def test_an_empty_seat_is_warned_then_locked_unless_the_owner_returns(watch):
    states = watch.run(100, lambda now: OWNER if 20 < now < 30 else NOBODY)
    assert states[State.WARNING] == 15
    assert 52 < states[State.LOCK] < 56


def test_a_photo_is_challenged_after_half_a_minute(watch):
    states = watch.run(60, PHOTO)
    assert (states[State.CHALLENGE], states[State.LOCK]) == pytest.approx((30, 35), abs=0.4)


def test_a_frozen_picture_is_challenged_at_once(watch):
    assert watch.run(5, replace(OWNER, frozen=True))[State.CHALLENGE] == 0


def test_a_sign_of_life_in_each_half_minute_will_do_and_no_veil_is_shown(watch):
    assert list(watch.run(600, lambda now: OWNER if now % 28 > 27 else PHOTO)) == [State.WATCHING]
    assert not watch.times(CheckLight)


@pytest.mark.parametrize(("sign", "seconds"), [("eyes_moved", 120), ("has_relief", 300)])
def test_one_kind_of_sign_does_not_do_for_ever(watch, sign, seconds):
    assert watch.run(400, replace(PHOTO, **{sign: True}))[State.CHALLENGE] == pytest.approx(seconds, abs=1)


@pytest.mark.parametrize(("event", "seconds"), [("broke", 25), ("jumped", 35)])
def test_moving_eyes_in_a_print_do_not_outlast_the_way_that_it_came(watch, event, seconds):
    watch.run(20)
    states = watch.run(60, lambda now: replace(PHOTO, eyes_moved=True, **{event: now == 0}))
    assert states[State.CHALLENGE] == pytest.approx(seconds, abs=1)


def test_after_a_break_the_owner_gets_one_veil_and_nothing_else(watch):
    assert list(watch.run(200, after_a_break(OWNER))) == [State.WATCHING]
    assert [action for _, action in watch.actions if isinstance(action, CheckLight)] == [CheckLight(0.35)]


def test_after_a_break_a_face_must_match_as_closely_as_in_a_login(watch):
    lookalike = replace(OWNER, distance=1.03)
    assert list(watch.run(60, lookalike)) == [State.WATCHING]
    assert watch.run(60, after_a_break(lookalike))[State.CHALLENGE] == pytest.approx(25, abs=1)


def test_a_film_gets_three_ever_stronger_veils_however_many_breaks_it_makes(watch):
    assert State.CHALLENGE in watch.run(5, replace(OWNER, broke=True), light=UNLIT)
    assert [action.opacity for _, action in watch.actions if isinstance(action, CheckLight)] == [0.35, 0.7, 1]


@pytest.mark.parametrize(("light", "seconds"), [(NoVeil(), 1), (LightSeen(), 60)])
def test_a_light_that_cannot_be_checked_is_not_waived(watch, light, seconds):
    assert State.CHALLENGE in watch.run(seconds, after_a_break(OWNER), light=light)


def test_a_print_for_the_light_and_a_film_for_relief_do_not_add_up(watch):
    for _ in range(7):
        watch.run(0.3, replace(PHOTO, broke=True), light=LightSeen())
        watch.run(4, PHOTO)
        watch.run(4, after_a_break(OWNER), light=LightSeen())
    assert watch.times(Lock)


@pytest.mark.parametrize("gap", [CameraBusy(), CameraFailed()])
def test_seconds_without_a_frame_are_a_break(watch, gap):
    watch.run(20, lambda now: gap if 5 < now < 8.5 else OWNER)
    assert len(watch.times(CheckLight)) == 1


def test_somebody_who_is_turned_away_is_no_absence_for_two_minutes(watch):
    watch.run(10)
    assert watch.run(200, TURNED_AWAY)[State.WARNING] == pytest.approx(133, abs=2)


def test_after_a_break_a_head_is_not_enough_for_long(watch):
    watch.run(10)
    assert watch.run(60, after_a_break(TURNED_AWAY))[State.WARNING] == pytest.approx(30, abs=0.3)


def test_a_mug_may_hide_the_face_for_a_while_but_a_stranger_who_came_unseen_is_challenged(watch):
    watch.run(10)
    assert list(watch.run(30, lambda now: STRANGER if now < 6 else OWNER)) == [State.WATCHING]
    assert watch.run(30, STRANGER)[State.CHALLENGE] < 10


def test_a_strangers_signs_of_life_do_not_bring_a_photo_to_life(watch):
    faces = itertools.cycle([PHOTO, PHOTO, PHOTO, STRANGER, replace(STRANGER, distance=None)])
    assert watch.run(90, lambda now: next(faces))[State.LOCK] < 90


def test_an_unlock_does_not_start_a_photos_time_again(watch):
    watch.run(45, PHOTO)
    watch.lock_and_unlock()
    assert watch.run(30, PHOTO)[State.CHALLENGE] == pytest.approx(15, abs=0.5)


@pytest.mark.parametrize("password", [False, True])
def test_a_lock_is_a_break_unless_root_vouches_for_a_password_meanwhile(watch, password):
    watch.run(5)
    watch.report(PasswordConfirmed(), SessionSeen(claims_lock=True))
    watch.run(10)
    watch.report(*[PasswordConfirmed()] * password, SessionSeen())
    watch.run(5)
    assert bool(watch.times(CheckLight)) != password


def test_a_password_at_another_prompt_answers_no_challenge(watch):
    watch.run(2, STRANGER)
    watch.report(PasswordConfirmed())
    assert watch.loop.state is State.CHALLENGE


def test_a_driver_that_stops_reporting_or_names_no_sensor_gets_a_lock(watch):
    assert [watch.loop.advance(now) for now in (0, 15, 25)] == [
        [CheckFace(identify=True, restart=True)],
        [],
        [Lock()],
    ]
    assert WatchLoop(LEVELS["standard"], FACE_LIMITS).advance(0) == [Lock()]


def test_starting_attempts_buys_time_only_once(watch):
    watch.run(2, STRANGER)
    for _ in range(30):
        watch.report(AttemptBegan(), Resumed())
        assert list(watch.run(1)) == [State.CHALLENGE]
    assert list(watch.run(1)) == [State.LOCK]


def test_a_longer_challenge_gets_its_extra_time(watch):
    watch.run(2, STRANGER)
    watch.report(AttemptBegan(extra_seconds=21))
    assert watch.run(60)[State.LOCK] == 51


def test_a_failed_challenge_locks_and_a_passed_one_clears(watch):
    watch.run(2, STRANGER)
    watch.report(DotPassed())
    assert list(watch.run(30)) == [State.WATCHING]
    watch.run(4, after_a_break(STRANGER))
    watch.report(DotFailed())
    assert Lock() in watch.loop.advance(watch.now)


def test_a_pause_leaves_the_sensors_alone_and_expires():
    watch = Watch(tracker=True)
    watch.run(1)
    watch.report(Paused(600))
    states = watch.run(700, NOBODY)
    assert (states[State.PAUSED], states[State.WATCHING]) == (0, 600)
    assert [action for time, action in watch.actions if 1 <= time < 601] == [CloseCamera(), CloseTracker()]
    assert states[State.LOCK] < 626


def test_the_tracker_keeps_watching_during_a_call_and_asks_for_the_password():
    watch = Watch(tracker=True)
    watch.report(Paused(600, camera_only=True))
    assert list(watch.run(100)) == [State.WATCHING]
    states = watch.run(100, eyes=OTHER_EYES)
    assert states[State.LOCK] == pytest.approx(states[State.PASSWORD] + 20, abs=0.11)
    assert (watch.times(CheckFace), len(watch.times(AskForPassword))) == ([], 1)


def test_a_call_without_a_tracker_is_a_pause(watch):
    watch.report(Paused(60, camera_only=True))
    assert watch.run(100) == {State.PAUSED: 0, State.WATCHING: 60}


def test_only_failures_in_a_row_ask_for_the_password_which_then_frees_the_camera(watch):
    assert list(watch.run(60, lambda now: CameraFailed() if now % 10 < 3 else OWNER)) == [State.WATCHING]
    assert State.PASSWORD in watch.run(10, CameraFailed())
    watch.report(PasswordGiven())
    assert watch.run(3601) == {State.PAUSED: 0, State.WATCHING: 3600}


def test_a_password_for_the_eyes_does_not_lengthen_a_call():
    watch = Watch(tracker=True)
    watch.report(Paused(60, camera_only=True))
    watch.run(5, eyes=OTHER_EYES)
    watch.report(PasswordGiven())
    watch.run(60)
    assert watch.times(CheckFace)[0] == 60


@pytest.mark.parametrize(("face", "eyes"), [(NOBODY, OWN_EYES), (OWNER, EyesSeen())])
def test_covering_either_sensor_locks(face, eyes):
    assert Watch(tracker=True).run(40, face, eyes)[State.LOCK] == 25


def test_a_claimed_lock_is_made_true_for_as_long_as_it_is_claimed(watch):
    assert list(watch.run(50, session=SessionSeen(claims_lock=True))) == [State.LOCKED]
    assert watch.actions == [(time, RepeatLock()) for time in (0, 15, 30, 45)]


def test_an_unlock_clears_no_suspicion_of_the_face(watch):
    watch.run(10, STRANGER)
    watch.lock_and_unlock()
    assert watch.run(1, STRANGER)[State.CHALLENGE] <= 0.1


def test_after_an_unlock_the_owner_is_left_alone_but_must_soon_be_seen(watch):
    watch.run(10, STRANGER)
    watch.lock_and_unlock()
    assert list(watch.run(60)) == [State.WATCHING]
    watch.run(30, NOBODY)
    watch.lock_and_unlock()
    assert watch.run(30, NOBODY) == {State.WATCHING: 0, State.WARNING: 5, State.LOCK: 15}


@pytest.mark.parametrize("by_gaze", [False, True])
def test_an_unlock_clears_suspicion_of_the_eyes_only_if_it_was_by_gaze(by_gaze):
    watch = Watch(tracker=True)
    watch.run(10, eyes=OTHER_EYES)
    watch.report(LockTried(True), *[DotPassed()] * by_gaze, SessionSeen())
    assert list(watch.run(5)) == [State.WATCHING if by_gaze else State.PASSWORD]
    assert any(action == ReadEyes(restart=True, learn=True) for _, action in watch.actions) == by_gaze


def test_a_lock_ends_a_pause(watch):
    watch.report(Paused(3600))
    watch.run(1)
    watch.lock_and_unlock()
    assert State.LOCK in watch.run(10, STRANGER)


def test_a_lock_that_failed_proves_nothing(watch):
    watch.run(10, STRANGER)
    watch.report(LockTried(confirmed=False))
    assert watch.loop.state is State.NOT_LOCKED
    assert watch.run(10, STRANGER)[State.LOCK] <= 5.1


def test_a_session_that_leaves_the_screen_is_locked_even_in_a_pause(watch):
    watch.report(Paused(3600), SessionSeen(on_screen=False))
    assert watch.loop.advance(0) == [Lock()]


def test_eyes_read_before_a_proof_do_not_ask_again():
    loop = Watch(camera=False, tracker=True).loop
    assert loop.advance(0) == [ReadEyes()]
    loop.report(0, DotPassed())
    loop.report(0, OTHER_EYES)
    assert (loop.advance(1), loop.state) == ([ReadEyes(restart=True, learn=True)], State.WATCHING)


def test_a_pass_during_a_pause_teaches_nothing_afterwards():
    watch = Watch(tracker=True)
    watch.report(Paused(60), DotPassed())
    watch.run(61)
    assert next(action for _, action in watch.actions if isinstance(action, ReadEyes)) == ReadEyes(
        restart=True
    )


UNPROVED = [
    replace(OWNER, distance=1.09),
    TURNED_AWAY,
    LIT,
    CameraBusy(),
    NOBODY,
    CameraFailed(),
    AttemptBegan(),
    Resumed(),
    OWN_EYES,
    SessionSeen(),
    SessionSeen(claims_lock=True),
    LockTried(True),
    LockTried(False),
]


@given(st.lists(st.sampled_from(UNPROVED), min_size=150, max_size=150), st.booleans())
def test_without_the_owner_no_minute_passes_without_a_lock(plan, tracker):
    loop, locked_at = Watch(tracker=tracker).loop, 0
    for now, result in enumerate(plan):
        if not isinstance(result, LockTried) or loop.state is State.LOCK:
            loop.report(now, result)
        if loop.state is State.LOCKED:  # a driver reads logind every second
            loop.report(now, SessionSeen(claims_lock=True))
        if {Lock(), RepeatLock()} & set(loop.advance(now)) or loop.state is State.LOCK:
            locked_at = now
        assert now - locked_at < 60
        assert math.isfinite(loop.deadline) == (
            loop.state in (State.WARNING, State.CHALLENGE, State.PASSWORD)
        )
