import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazekey.auth.policy import LEVELS
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.watch_state import State
from gazekey.watch.actions import AskForPassword, CheckFace, CloseTracker, Lock, ReadEyes, RepeatLock
from gazekey.watch.loop import WatchLoop
from gazekey.watch.results import (
    AttemptBegan,
    CameraFailed,
    DotFailed,
    DotPassed,
    EyesSeen,
    FaceSeen,
    LockTried,
    PasswordGiven,
    Paused,
    Resumed,
    Sensors,
    SessionSeen,
)

OWNER, STRANGER, NOBODY = FaceSeen(0.6, moved=True), FaceSeen(1.3, moved=True), FaceSeen()
PHOTO = FaceSeen(0.6)
OWN_EYES, OTHER_EYES = EyesSeen(present=True), EyesSeen(present=True, suspect=True)


class Watch:
    """Drives a loop, ten ticks a second. The sensors answer at once."""

    def __init__(self, security="standard", *, camera=True, tracker=False):
        self.loop, self.ticks, self.actions = WatchLoop(LEVELS[security], FACE_LIMITS), 0, []
        self.report(Sensors(camera, tracker))

    @property
    def now(self):
        return self.ticks / 10

    def report(self, *results):
        for result in results:
            self.loop.report(self.now, result)

    def run(self, seconds, face=OWNER, eyes=OWN_EYES, session=None):
        """Returns how long each state took to come. `face` may be a function of that time."""
        first = {}
        for tick in range(round(seconds * 10)):
            if session:
                self.report(session)
            for action in self.loop.advance(self.now):
                self.actions.append((self.now, action))
                if isinstance(action, CheckFace):
                    self.report(face(tick / 10) if callable(face) else face)
                if isinstance(action, ReadEyes):
                    self.report(eyes)
            first.setdefault(self.loop.state, tick / 10)
            self.ticks += 1
        return first

    def times(self, kind):
        return [time for time, action in self.actions if isinstance(action, kind)]

    def lock_and_unlock(self):
        self.report(LockTried(True) if self.loop.state is State.LOCK else SessionSeen(claims_lock=True))
        self.run(1)
        self.report(SessionSeen())


@pytest.fixture
def watch():
    return Watch()


def test_one_bad_check_or_a_short_absence_disturbs_nobody(watch):
    states = watch.run(100, lambda now: STRANGER if now == 0 else NOBODY if 30 < now < 40 else OWNER)
    assert list(states) == [State.WATCHING]


def test_a_stranger_is_challenged_and_locked_out_however_long_the_owner_sat(watch):
    watch.run(600)
    states = watch.run(100, STRANGER)
    assert states[State.CHALLENGE] < 4
    assert states[State.LOCK] == pytest.approx(states[State.CHALLENGE] + 5, abs=0.11)
    assert len(watch.times(Lock)) == 1


def test_slight_suspicion_adds_up(watch):
    assert 1 < watch.run(20, FaceSeen(1.1))[State.CHALLENGE] < 5


def test_strict_security_tightens_the_face_distances():
    standard, strict = Watch(), Watch("strict")
    assert list(standard.run(30, FaceSeen(1.06, moved=True))) == [State.WATCHING]
    assert State.CHALLENGE in strict.run(30, FaceSeen(1.06))
    assert strict.actions[0][1] == CheckFace(FACE_LIMITS.strict)


def test_an_empty_seat_is_warned_then_locked_unless_the_owner_returns(watch):
    states = watch.run(100, lambda now: OWNER if 20 < now < 30 else NOBODY)
    assert states[State.WARNING] == 15
    assert 52 < states[State.LOCK] < 56


def test_a_face_that_is_not_live_is_not_the_owner(watch):
    assert watch.run(30, FaceSeen(0.6, live=False))[State.LOCK] == 25


def test_still_eyes_are_watched_closely_and_then_challenged(watch):
    states = watch.run(60, PHOTO)
    assert (states[State.CHALLENGE], states[State.LOCK]) == pytest.approx((35, 40), abs=0.3)
    awaited = [time for time, action in watch.actions if action == CheckFace(1.0, await_motion=True)]
    assert 10 <= awaited[0] < 12.3
    assert len(awaited) > 50


def test_one_blink_in_half_a_minute_will_do(watch):
    assert list(watch.run(300, lambda now: OWNER if now % 30 > 29 else PHOTO)) == [State.WATCHING]


def test_a_strangers_moving_eyes_do_not_bring_a_photo_to_life(watch):
    faces = itertools.cycle([PHOTO, STRANGER, PHOTO, FaceSeen(moved=True)])
    assert watch.run(60, lambda now: next(faces))[State.CHALLENGE] < 40


def test_an_unlock_does_not_start_a_photos_time_again(watch):
    watch.run(45, PHOTO)
    watch.lock_and_unlock()
    assert watch.run(30, PHOTO)[State.CHALLENGE] == pytest.approx(15, abs=0.3)


def test_a_driver_that_stops_reporting_or_names_no_sensor_gets_a_lock(watch):
    assert [watch.loop.advance(now) for now in (0, 15, 25)] == [[CheckFace(1.0)], [], [Lock()]]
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
    watch.run(4, STRANGER)
    watch.report(DotFailed())
    assert watch.loop.advance(watch.now) == [Lock()]


def test_a_pause_leaves_the_sensors_alone_and_expires():
    watch = Watch(tracker=True)
    watch.run(1)
    watch.report(Paused(600))
    states = watch.run(700, NOBODY)
    assert (states[State.PAUSED], states[State.WATCHING]) == (0, 600)
    assert [action for time, action in watch.actions if 1 <= time < 601] == [CloseTracker()]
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
    assert list(watch.run(60, lambda now: CameraFailed() if now % 10 < 4 else OWNER)) == [State.WATCHING]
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
    assert watch.run(1, STRANGER) == {State.CHALLENGE: 0}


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
    assert watch.run(10, STRANGER) == {State.CHALLENGE: 0, State.LOCK: 5}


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
    FaceSeen(1.09, moved=True),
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
        if {Lock(), RepeatLock()} & set(loop.advance(now)) or loop.state is State.LOCK:
            locked_at = now
        assert now - locked_at < 60
        assert math.isfinite(loop.deadline) == (
            loop.state in (State.WARNING, State.CHALLENGE, State.PASSWORD)
        )
