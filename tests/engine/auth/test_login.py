import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazekey.auth.challenge.freshness import MAX_JUMPS, USUAL_JUMPS, choose_with
from gazekey.auth.challenge.timing import FASTEST_PACE, Timing, reaction
from gazekey.auth.evidence import Reason
from gazekey.auth.login import Login
from gazekey.auth.policy import STANDARD
from gazekey.auth.procedure import Notice
from gazekey.common.outcome import Status
from gazekey.common.sample import GAZE_FEATURES, Need, Sample
from gazekey.common.stimulus import Dot, Guide, Hint
from support.eyes import DISPLAY, LOOK, NO_CHECKS, OWNER, attempt, degrees, face_at, follower


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def jump_times(events):
    return [time for time, event in events if isinstance(event, Dot)]


@given(st.integers(0, 10**6), st.sampled_from([15, 25, 30, 60]))
def test_the_owner_passes_at_a_safe_pace(seed, fps):
    outcome, events = attempt(follower, np.random.default_rng(seed), fps=fps)
    assert outcome.status is Status.MATCH
    assert np.diff(jump_times(events)).min() >= FASTEST_PACE - 1e-9


def test_the_attempt_is_announced_alone_before_the_first_draw(rng):
    drawn, login = (
        [],
        Login([LOOK], DISPLAY, NO_CHECKS, choose=lambda chances, _: drawn.append(1) or int(chances.argmax())),
    )
    advance, draws_at_notice = login.advance, []

    def spy(now):
        events = advance(now)
        if Notice.FIRST_DRAW_NEXT in events:
            draws_at_notice.append(len(drawn))
        return events

    login.advance = spy
    attempt(follower, rng, login=login)
    assert draws_at_notice == [0]


def test_nothing_is_drawn_or_counted_without_a_face(rng):
    outcome, events = attempt(lambda now, shown: None, rng, track=lambda now: None)
    assert outcome.status is Status.NO_FACE
    assert not [event for _, event in events if isinstance(event, Dot | Notice)]


@pytest.mark.parametrize("distance", [1.01, 1.15, 1.4])
def test_another_face_fails_however_well_it_follows(rng, distance):
    outcome, _ = attempt(follower, rng, face=lambda now: face_at(distance))
    assert (outcome.status, outcome.details["reason"]) == (Status.NO_MATCH, Reason.NOT_RECOGNISED)


def test_a_photo_shown_first_does_not_cover_for_other_eyes(rng):
    outcome, _ = attempt(follower, rng, face=lambda now: OWNER if now < 0.7 else face_at(1.1))
    assert outcome.status is Status.NO_MATCH


def test_windows_without_a_face_match_add_no_evidence(rng):
    outcome, _ = attempt(follower, rng, face=lambda now: OWNER if now < 0.7 else None)
    assert outcome.status is Status.NO_MATCH


def test_one_poor_frame_is_forgiven(rng):
    outcome, _ = attempt(follower, rng, face=lambda now: face_at(1.1) if 0.7 < now < 1.05 else OWNER)
    assert outcome.status is Status.MATCH


@pytest.mark.parametrize("after", [None, 2])
def test_a_broken_track_ends_the_attempt(rng, after):
    outcome, _ = attempt(follower, rng, track=lambda now: 1 if now < 1 else after)
    assert (outcome.status, outcome.details["reason"]) == (Status.NO_MATCH, Reason.FACE_LOST)


@pytest.mark.parametrize(
    "gaze", [None, degrees((0, 0)), np.full(2, np.nan), np.full(2, np.inf), np.full(2, 1e200)]
)
def test_closed_still_or_absurd_eyes_fail_within_the_limit(rng, gaze):
    with np.errstate(all="ignore"):
        outcome, events = attempt(lambda now, shown: gaze if shown else np.zeros(2), rng)
    assert (outcome.status, outcome.details["reason"]) == (
        Status.NO_MATCH,
        Reason.FACE_UNCLEAR if gaze is None else Reason.NOT_FOLLOWED,
    )
    assert len(jump_times(events)) <= MAX_JUMPS + 1


@pytest.mark.parametrize("lapse", [0, 1, 2])
def test_a_lapse_is_forgiven(rng, lapse):
    def eyes(now, shown):
        return follower(now, [each for number, each in enumerate(shown) if number != lapse])

    assert attempt(eyes, rng)[0].status is Status.MATCH


def test_a_small_window_at_an_unknown_place_still_passes(rng):
    outcome, _ = attempt(lambda now, shown: follower(now, shown) * 0.8 + (14, -9), rng)
    assert outcome.status is Status.MATCH


def test_slow_eyes_get_a_slower_pace(rng):
    timing = Timing.for_reactions(np.array([0.5, 0.55, 0.6]))
    login = Login([replace(LOOK, timing=timing)], DISPLAY, NO_CHECKS)
    outcome, events = attempt(lambda now, shown: follower(now - 0.35, shown), rng, login=login)
    assert outcome.status is Status.MATCH
    assert np.diff(jump_times(events)).min() > 0.5
    assert timing.closes < timing.pace + 0.5  # the quickest eyes have not left by then


def test_any_enrolled_look_serves(rng):
    login = Login([replace(LOOK, embeddings=face_at(1.3)[None]), LOOK], DISPLAY, NO_CHECKS)
    assert attempt(follower, rng, login=login)[0].status is Status.MATCH


def test_reaction_is_the_time_to_half_a_jump():
    time, jump = np.arange(0, 0.8, 1 / 30), np.array([10.0, 0])
    gaze = np.interp(time, (0.2, 0.3), (0, 1))[:, None] * jump + 4
    assert reaction(time, gaze, jump) == pytest.approx(0.25)
    assert reaction(time, gaze * 0, jump) is None


def noisy(spread_deg, rng):
    """Eyes with one error for each dot."""
    errors = rng.normal(0, spread_deg, (MAX_JUMPS + 2, 2))
    return lambda now, shown: follower(now, shown) + errors[sum(time <= now - 0.23 for time, _ in shown)]


def test_further_jumps_are_given_only_while_the_evidence_rises(rng):
    look = replace(LOOK, calibration=replace(LOOK.calibration, noise_deg=np.array([8.0, 8.0])))

    def log_in(eyes):
        return attempt(eyes, rng, login=Login([look], DISPLAY, NO_CHECKS, choose_with(rng)))[0]

    owners = [log_in(noisy(8, rng)) for _ in range(10)]
    assert any(each.status is Status.MATCH and each.details["jumps"] > USUAL_JUMPS for each in owners)
    assert log_in(lambda now, shown: degrees((0, 0))).details["jumps"] <= USUAL_JUMPS


def test_the_login_finds_the_calibration_that_works_today(rng):
    useless = replace(LOOK.calibration, weights=0 * LOOK.calibration.weights)
    for alternatives, status in (((useless,), Status.NO_MATCH), ((useless, LOOK.calibration), Status.MATCH)):
        login = Login([replace(LOOK, calibration=useless, alternatives=alternatives)], DISPLAY, NO_CHECKS)
        assert attempt(follower, rng, login=login)[0].status is status


def test_a_look_alike_who_matches_in_every_other_window_is_refused(rng):
    faces = itertools.cycle([OWNER, face_at(1.1)])
    outcome, _ = attempt(noisy(1.5, rng), rng, face=lambda now: next(faces))
    assert outcome.details["reason"] == Reason.NOT_RECOGNISED


def test_a_window_waits_for_a_frame_that_is_stamped_within_it(rng):
    """At 15 fps, each frame arrives 130 ms after its stamp."""
    login, shown, stamp = Login([LOOK], DISPLAY, NO_CHECKS, choose_with(rng)), [], 0.0
    while login.outcome is None:
        now = min(stamp + 0.13, login.due)
        if now == stamp + 0.13:
            features = np.pad(follower(stamp, shown), (0, GAZE_FEATURES - 2))
            face = OWNER if Need.FACE in login.needs(stamp) else None
            login.see(Sample(stamp, 1, gaze_features=features, embedding=face))
            stamp += 1 / 15
        shown += [(now, event) for event in login.advance(now) if isinstance(event, Dot)]
    assert login.outcome.status is Status.MATCH
    assert login.outcome.details["jumps"] <= 4


@pytest.mark.parametrize(("lowered_at", "first_dot_at"), [(0, 0.1), (1.0, 1.1), (math.inf, 2.6)])
def test_a_raised_chin_gets_a_hint_and_a_moment_before_the_first_dot(lowered_at, first_dot_at):
    login = Login([LOOK], DISPLAY, NO_CHECKS, choose_with(np.random.default_rng(0)))
    see = login.see
    login.see = lambda sample: see(replace(sample, turn=np.array([0, 25 * (sample.time < lowered_at)])))
    outcome, events = attempt(follower, None, login=login)
    assert outcome.status is Status.MATCH
    assert next(time for time, event in events if isinstance(event, Dot)) == pytest.approx(
        first_dot_at, abs=0.1
    )
    assert any(event is Hint.CHIN_DOWN for _, event in events) == (lowered_at > 0)


def test_the_nearest_look_sets_the_pace_and_the_time_runs_from_the_first_dot(rng):
    other = replace(LOOK, embeddings=np.eye(128)[[2]])
    login = Login([other, LOOK], DISPLAY, NO_CHECKS, choose_with(rng))
    assert login.evidence.freshness is None
    outcome, events = attempt(follower, rng, login=login)
    assert (login.look is LOOK, outcome.status) == (True, Status.MATCH)
    assert outcome.details["seconds"] == pytest.approx(np.ptp(jump_times(events)), abs=0.2)


def test_a_face_that_goes_before_the_first_dot_took_no_time(rng):
    login = Login([LOOK], DISPLAY, NO_CHECKS, choose_with(rng))
    for time in (0.0, 0.03, 0.06):
        login.see(Sample(time, 1, gaze_features=np.zeros(GAZE_FEATURES), embedding=OWNER))
    assert Notice.FIRST_DRAW_NEXT in login.advance(0.06)
    login.see(Sample(0.09))
    login.advance(0.09)
    assert login.outcome.details == {"reason": Reason.FACE_LOST, "jumps": 0, "seconds": 0.0}


def test_eyes_that_do_not_follow_are_asked_for_no_turn(rng):
    outcome, events = attempt(lambda now, shown: degrees((0, 0)), rng, policy=STANDARD)
    assert outcome.details["reason"] == Reason.NOT_FOLLOWED
    assert not [event for _, event in events if isinstance(event, Guide)]


def test_a_look_without_baselines_serves_only_where_nothing_is_checked():
    bare = replace(LOOK, echo=None)
    refused = Login([bare], DISPLAY)
    assert (refused.advance(0), refused.outcome.status) == ([], Status.OUTDATED)
    assert Login([bare], DISPLAY, NO_CHECKS).outcome is None
