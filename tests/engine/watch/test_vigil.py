import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazekey.challenge.sample import Sample
from gazekey.watch.glance import Glance
from gazekey.watch.state import State
from gazekey.watch.vigil import Vigil
from support.eyes import LOOK, face_at

OWNER, STRANGER = 0.6, 1.3


def live(vigil, start, end, face=lambda now: OWNER, eyes=lambda now: None):
    """Runs it in virtual time. Returns when each state was first seen."""
    first = {}
    for tick in range(start * 10, end * 10):
        now = tick / 10
        if vigil.wants_look(now):
            vigil.saw_face(now, face(now))
        if report := eyes(now):
            vigil.saw_eyes(now, **report)
        first.setdefault(vigil.advance(now), now)
    return first


@pytest.fixture
def vigil():
    return Vigil(0, camera=True, tracker=False)


def test_one_bad_look_or_a_short_absence_disturbs_nobody(vigil):
    states = live(vigil, 0, 100, lambda now: STRANGER if now == 0 else None if 30 < now < 40 else OWNER)
    assert list(states) == [State.WATCHING]


def test_a_stranger_is_challenged_and_locked_out_however_long_the_owner_sat(vigil):
    states = live(vigil, 0, 700, lambda now: OWNER if now <= 600 else STRANGER)
    assert states[State.CHALLENGE] < 604
    assert states[State.LOCK] == pytest.approx(states[State.CHALLENGE] + 5, abs=0.11)


def test_slight_doubt_adds_up(vigil):
    assert 1 < live(vigil, 0, 20, lambda now: 1.1)[State.CHALLENGE] < 5


def test_an_empty_seat_is_warned_then_locked_unless_the_owner_returns(vigil):
    states = live(vigil, 0, 100, lambda now: OWNER if 20 < now < 30 else None)
    assert states[State.WARNING] == 15
    assert 52 < states[State.LOCK] < 56


def test_starting_attempts_buys_time_only_once(vigil):
    live(vigil, 0, 2, lambda now: STRANGER)
    for now in range(2, 23):
        vigil.attempt_began(now)
        vigil.resume(now)
    assert (vigil.advance(21), vigil.advance(22)) == (State.CHALLENGE, State.LOCK)


def test_a_failed_challenge_locks_and_a_passed_one_clears(vigil):
    live(vigil, 0, 2, lambda now: STRANGER)
    vigil.vouched(2)
    assert list(live(vigil, 2, 30)) == [State.WATCHING]
    live(vigil, 30, 35, lambda now: STRANGER)
    vigil.failed()
    assert vigil.advance(35) is State.LOCK


def test_a_pause_leaves_the_camera_alone_and_expires(vigil):
    looks = []
    vigil.pause(0, 600)
    states = live(vigil, 0, 700, looks.append)
    assert (states[State.PAUSED], round(min(looks))) == (0, 600)
    assert states[State.LOCK] < 626


def test_the_tracker_keeps_watching_during_a_call_and_asks_for_the_password():
    vigil = Vigil(0, camera=True, tracker=True)
    vigil.pause(0, 600, camera_only=True)
    states = live(vigil, 0, 200, eyes=lambda now: {"present": True, "doubt": now >= 100})
    assert (states[State.PASSWORD], states[State.LOCK]) == (100, 120)


@pytest.mark.parametrize(("face", "present"), [(None, True), (OWNER, False)])
def test_covering_either_sensor_locks(face, present):
    vigil = Vigil(0, camera=True, tracker=True)
    assert (
        live(vigil, 0, 40, lambda now: face, lambda now: {"present": present, "doubt": False})[State.LOCK]
        == 25
    )


moves = st.sampled_from(["stranger", "nobody", "camera fails", "attempt", "resume", "eyes", "nothing"])


@given(st.lists(moves, min_size=90, max_size=90), st.booleans())
def test_nothing_but_the_owner_keeps_the_session_open(plan, tracker):
    vigil = Vigil(0, camera=True, tracker=tracker)
    for now, move in enumerate(plan):
        match move:
            case "stranger" | "nobody":
                vigil.saw_face(now, 1.09 if move == "stranger" else None)
            case "camera fails":
                vigil.camera_failed(now)
            case "attempt":
                vigil.attempt_began(now)
            case "resume":
                vigil.resume(now)
            case "eyes":
                vigil.saw_eyes(now, present=True, doubt=False)
        vigil.advance(now)
    assert vigil.state is State.LOCK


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
    glance = Glance([LOOK])
    glance.see(Sample(0, 1, embedding=face_at(distance), **view))
    assert glance.distance == pytest.approx(reported)


def test_a_longer_challenge_gets_its_extra_time():
    vigil = Vigil(0, camera=True, tracker=True)
    vigil.saw_eyes(1, present=True, doubt=True)
    vigil.attempt_began(2, extra_seconds=21)
    assert (vigil.advance(42), vigil.advance(44)) == (State.CHALLENGE, State.LOCK)
