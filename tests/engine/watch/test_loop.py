import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazekey.common.sample import Sample
from gazekey.common.watch_state import State
from gazekey.watch.face_check import FaceCheck
from gazekey.watch.loop import WatchLoop
from support.eyes import LOOK, face_at

OWNER, STRANGER = 0.6, 1.3


def live(loop, start, end, face=lambda now: OWNER, eyes=lambda now: None):
    """Runs it in virtual time. Returns when each state was first seen."""
    first = {}
    for tick in range(start * 10, end * 10):
        now = tick / 10
        if loop.wants_look(now):
            loop.saw_face(now, face(now))
        if report := eyes(now):
            loop.saw_eyes(now, **report)
        first.setdefault(loop.advance(now), now)
    return first


@pytest.fixture
def loop():
    return WatchLoop(0, camera=True, tracker=False)


def test_one_bad_look_or_a_short_absence_disturbs_nobody(loop):
    states = live(loop, 0, 100, lambda now: STRANGER if now == 0 else None if 30 < now < 40 else OWNER)
    assert list(states) == [State.WATCHING]


def test_a_stranger_is_challenged_and_locked_out_however_long_the_owner_sat(loop):
    states = live(loop, 0, 700, lambda now: OWNER if now <= 600 else STRANGER)
    assert states[State.CHALLENGE] < 604
    assert states[State.LOCK] == pytest.approx(states[State.CHALLENGE] + 5, abs=0.11)


def test_slight_doubt_adds_up(loop):
    assert 1 < live(loop, 0, 20, lambda now: 1.1)[State.CHALLENGE] < 5


def test_an_empty_seat_is_warned_then_locked_unless_the_owner_returns(loop):
    states = live(loop, 0, 100, lambda now: OWNER if 20 < now < 30 else None)
    assert states[State.WARNING] == 15
    assert 52 < states[State.LOCK] < 56


def test_starting_attempts_buys_time_only_once(loop):
    live(loop, 0, 2, lambda now: STRANGER)
    for now in range(2, 23):
        loop.attempt_began(now)
        loop.resume(now)
    assert (loop.advance(21), loop.advance(22)) == (State.CHALLENGE, State.LOCK)


def test_a_failed_challenge_locks_and_a_passed_one_clears(loop):
    live(loop, 0, 2, lambda now: STRANGER)
    loop.vouched(2)
    assert list(live(loop, 2, 30)) == [State.WATCHING]
    live(loop, 30, 35, lambda now: STRANGER)
    loop.failed()
    assert loop.advance(35) is State.LOCK


def test_a_pause_leaves_the_camera_alone_and_expires(loop):
    looks = []
    loop.pause(0, 600)
    states = live(loop, 0, 700, looks.append)
    assert (states[State.PAUSED], round(min(looks))) == (0, 600)
    assert states[State.LOCK] < 626


def test_the_tracker_keeps_watching_during_a_call_and_asks_for_the_password():
    loop = WatchLoop(0, camera=True, tracker=True)
    loop.pause(0, 600, camera_only=True)
    states = live(loop, 0, 200, eyes=lambda now: {"present": True, "doubt": now >= 100})
    assert (states[State.PASSWORD], states[State.LOCK]) == (100, 120)


@pytest.mark.parametrize(("face", "present"), [(None, True), (OWNER, False)])
def test_covering_either_sensor_locks(face, present):
    loop = WatchLoop(0, camera=True, tracker=True)
    assert (
        live(loop, 0, 40, lambda now: face, lambda now: {"present": present, "doubt": False})[State.LOCK]
        == 25
    )


moves = st.sampled_from(["stranger", "nobody", "camera fails", "attempt", "resume", "eyes", "nothing"])


@given(st.lists(moves, min_size=90, max_size=90), st.booleans())
def test_nothing_but_the_owner_keeps_the_session_open(plan, tracker):
    loop = WatchLoop(0, camera=True, tracker=tracker)
    for now, move in enumerate(plan):
        match move:
            case "stranger" | "nobody":
                loop.saw_face(now, 1.09 if move == "stranger" else None)
            case "camera fails":
                loop.camera_failed(now)
            case "attempt":
                loop.attempt_began(now)
            case "resume":
                loop.resume(now)
            case "eyes":
                loop.saw_eyes(now, present=True, doubt=False)
        loop.advance(now)
    assert loop.state is State.LOCK


@pytest.mark.parametrize(
    ("distance", "view", "reported"),
    [
        (STRANGER, {}, STRANGER),
        (STRANGER, {"turn": (40, 0)}, None),
        (STRANGER, {"confidence": 5}, None),
        (OWNER, {"turn": (40, 0)}, OWNER),
        (OWNER, {"brightness": 3}, None),
    ],
)
def test_a_poor_view_is_no_evidence_of_a_stranger(distance, view, reported):
    glance = FaceCheck([LOOK])
    glance.see(Sample(0, 1, embedding=face_at(distance), **view))
    assert glance.distance == pytest.approx(reported)


def test_a_longer_challenge_gets_its_extra_time():
    loop = WatchLoop(0, camera=True, tracker=True)
    loop.saw_eyes(1, present=True, doubt=True)
    loop.attempt_began(2, extra_seconds=21)
    assert (loop.advance(42), loop.advance(44)) == (State.CHALLENGE, State.LOCK)
