"""The whole login, on made-up samples. Each subject differs from the owner in one physical fact."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.face_wait import TOO_BRIGHT, TOO_FAINT
from gazekey.auth.head_turn import TURN_SECONDS
from gazekey.auth.liveness.checks import CHECKS
from gazekey.auth.login import Login
from gazekey.auth.palette import GREEN, VIOLET
from gazekey.auth.policy import LEVELS, LIGHT_CHECKS, STANDARD, TURN_CHECKS, Capability, Policy
from gazekey.auth.procedure import Notice
from gazekey.auth.tints import Tints
from gazekey.common.face_model import FIRST_FACE_MODEL
from gazekey.common.outcome import Status
from gazekey.common.stimulus import NO_GUIDE, NO_SMILE, Dot, Guide, Hint, Smile, Tint
from support.eyes import DISPLAY, LOOK
from support.subjects import DELAY, DEPTH_MM, Subject, log_in


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.sampled_from([25, 30, 60]), st.sampled_from([DELAY, DELAY - 0.04]))
def test_the_owner_passes_also_on_a_faster_display(seed, fps, delay):
    outcome, events = log_in(Subject(delay=delay), seed, fps=fps)
    assert outcome.status is Status.MATCH
    assert {VIOLET, GREEN} <= set(events)


def shown(events, kind):
    return [event for event in events if isinstance(event, kind)]


def test_a_prompt_owner_has_nothing_to_read_and_sees_one_cue_at_a_time():
    _, events = log_in(Subject())
    assert not {Hint.TURN, Hint.SMILE} & set(events)
    assert shown(events, Smile | Guide)[:4] == [Smile(0), Smile(1), NO_SMILE, Guide(1, 0, 0)]
    shares = [guide.share for guide in shown(events, Guide) if guide != NO_GUIDE]
    assert shares == sorted(shares)
    assert shares[-1] > 0.5


def test_a_late_owner_is_told_in_words_and_has_time_to_finish():
    outcome, events = log_in(Subject(turns_after=3.5, smiles_after=12))
    assert outcome.status is Status.MATCH
    assert [hint for hint in shown(events, Hint) if hint in (Hint.TURN, Hint.SMILE)] == [
        Hint.TURN,
        Hint.SMILE,
    ]


def test_the_arrow_changes_sides_while_a_check_is_open():
    _, events = log_in(Subject(nose=0.1))
    assert [guide.x for guide in shown(events, Guide) if guide.share == 1] == [1, -1, 1, -1, 1]


def test_ceasing_to_smile_counts_too():
    assert log_in(Subject(smile_mm=-12))[0].status is Status.MATCH


@pytest.mark.parametrize(
    ("enrolled", "nose", "passes"),
    [(None, 0.45, False), (0.9, 0.45, False), (0.5, 0.45, True), (0.1, 0.4, False)],
)
def test_relief_is_judged_against_the_enrolment_within_limits(enrolled, nose, passes):
    outcome, _ = log_in(Subject(nose=nose), look=replace(LOOK, relief_share=enrolled))
    assert (outcome.status is Status.MATCH) == passes


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("subject", "check"),
    [
        pytest.param(Subject(delay=DELAY + 0.04), "prompt", id="a relit tablet"),
        pytest.param(Subject(lit=0, veil=0.05), "skin", id="a glossy tablet"),
        pytest.param(Subject(delay=DELAY + 0.04, lit=0.02, veil=0.05), "skin", id="both"),
        pytest.param(Subject(turn_deg=2), "relief", id="a flat print"),
        pytest.param(Subject(turn_deg=2, nose=4), "relief", id="a fit that goes astray"),
        pytest.param(Subject(nose=0.3, turn_deg=25), "relief", id="a bent print"),
        pytest.param(
            Subject(nose=0.2, lucky_nose=0.5, turns_after=0.5), "relief", id="a bent print's lucky frames"
        ),
        pytest.param(Subject(turned_face=1.1), "relief", id="a look-alike for the turn"),
        pytest.param(Subject(depth_mm=DEPTH_MM + 4.5), "eyes", id="a mask"),
        pytest.param(Subject(depth_mm=DEPTH_MM - 10), "eyes", id="painted eyes"),
        pytest.param(Subject(smile_mm=3), "smile", id="a stiff mask"),
        pytest.param(Subject(smiles_after=5, smiling_face=1.1), "smile", id="a look-alike lifts the mask"),
        pytest.param(Subject(smile_mm=0, mouth_mm_per_degree=0.4), "smile", id="a mouth that only turns"),
    ],
)
def test_each_check_alone_refuses_and_says_why(subject, check, seed):
    outcome, _ = log_in(subject, seed)
    assert (outcome.status, outcome.message) == (Status.NO_MATCH, CHECKS[check].advice)


def test_a_stranger_cannot_do_the_turn():
    assert log_in(Subject(turned_face=1.3))[0].details["reason"] == "not-recognised"


@settings(max_examples=4)
@given(st.integers(0, 10**6))
def test_the_light_of_another_login_is_refused(seed):
    assert log_in(Subject(), seed, seen=tint_times(seed + 1, 20))[0].status is Status.NO_MATCH


def tint_times(seed, seconds):
    tints, now = Tints(choose_with(np.random.default_rng(seed))), 0.0
    while now < seconds:
        tints.advance(now)
        now = tints.due
    return tints.sent().tolist()


@pytest.mark.parametrize("seed", range(5))
def test_where_the_light_does_not_show_the_owner_is_told_within_a_second_and_nothing_is_counted(seed):
    outcome, events = log_in(Subject(lit=0.002), seed)
    assert (outcome.status, outcome.message) == (Status.NO_CAMERA, TOO_BRIGHT)
    assert not shown(events, Dot | Notice)
    assert len(shown(events, Tint)) <= 4


@pytest.mark.parametrize(("fps", "lit", "starts"), [(30, 0.05, True), (12, 0.05, False), (12, 0.25, True)])
def test_a_slow_camera_needs_more_of_the_light_before_anything_is_counted(fps, lit, starts):
    outcome, events = log_in(Subject(lit=lit), fps=fps)
    assert (Notice.FIRST_DRAW_NEXT in events, outcome.message == TOO_FAINT) == (starts, not starts)


@pytest.mark.parametrize("subject", [Subject(), Subject(delay=DELAY + 0.04), Subject(lit=0, veil=0.05)])
def test_the_first_tint_is_enough_to_start_and_tells_no_spoof_from_the_owner(subject):
    _, events = log_in(subject)
    assert shown(events, Tint | Notice)[:2] == [VIOLET, Notice.FIRST_DRAW_NEXT]


@pytest.mark.parametrize("policy", LEVELS.values(), ids=list(LEVELS))
@pytest.mark.parametrize(
    ("lack", "status"),
    [
        ({"look": replace(LOOK, echo=None)}, Status.OUTDATED),
        ({"look": replace(LOOK, eye_depth_mm=None)}, Status.OUTDATED),
        ({"look": replace(LOOK, face_model=FIRST_FACE_MODEL)}, Status.OUTDATED),
        ({"subject": Subject(colourless=True)}, Status.NO_CAMERA),
        ({"fps": 9}, Status.NO_CAMERA),
        ({"display": replace(DISPLAY, offers=Capability.DOT)}, Status.NO_DISPLAY),
    ],
)
def test_what_cannot_support_a_check_is_refused_before_any_draw(policy, lack, status):
    outcome, events = log_in(**{"subject": Subject(), **lack}, policy=policy)
    assert outcome.status is status
    assert not [event for event in events if isinstance(event, Dot | Notice)]


@pytest.mark.parametrize(
    ("subject", "failing"),
    [(Subject(), set()), (Subject(nose=0.3), {"relief"}), (Subject(delay=DELAY + 0.04), {"prompt", "skin"})],
)
def test_each_margin_lies_on_the_side_of_its_answer(subject, failing):
    login = Login([LOOK], DISPLAY, choose=choose_with(np.random.default_rng(0)))
    assert login.margins == {}
    log_in(subject, login=login)
    assert login.margins.keys() == {"freshness", *CHECKS}
    assert {name for name, margin in login.margins.items() if margin < 0} == failing
    assert login.advance(99) == []


def test_a_check_that_measured_nothing_has_no_margin():
    login = Login([LOOK], DISPLAY, choose=choose_with(np.random.default_rng(0)))
    log_in(Subject(turn_deg=0), login=login, seen=[0.0])
    assert login.margins.keys() == {"freshness", "light", "relief", "smile"}
    assert login.margins["light"] < 0


def finished(subject, policy=STANDARD):
    login = Login([LOOK], DISPLAY, policy, choose_with(np.random.default_rng(0)))
    return login, *log_in(subject, login=login)


@pytest.mark.parametrize("subject", [Subject(), Subject(turned_face=1.3)])
def test_a_pass_or_a_stranger_ends_the_turn_at_once(subject):
    login, _, _ = finished(subject)
    assert login.liveness.turn.samples[-1].time < login.liveness.turn.opens + 2


@pytest.mark.parametrize(
    "subject", [Subject(turn_deg=0, smile_mm=0), Subject(turns_after=4), Subject(smile_mm=0)]
)
def test_only_a_late_turn_before_a_missing_smile_buys_more_time(subject):
    turn = finished(subject)[0].liveness.turn
    assert turn.closes == turn.opens + TURN_SECONDS


def test_the_face_is_still_compared_while_a_late_smile_is_awaited():
    login, outcome, events = finished(Subject(smiles_after=9))
    assert (outcome.status, login.liveness.turn.has_swung_enough) == (Status.MATCH, True)
    assert sum(sample.embedding is not None for sample in login.liveness.turn.samples) > 8
    assert Hint.SMILE in events


def test_somebody_who_is_turning_gets_no_words():
    assert Hint.TURN not in log_in(Subject(nose=0.1))[1]


def test_a_recording_without_a_smile_is_judged_on_the_other_checks():
    _, outcome, events = finished(Subject(smile_mm=0), Policy(checks=LIGHT_CHECKS + TURN_CHECKS))
    assert (outcome.status, shown(events, Smile)) == (Status.MATCH, [])
