from dataclasses import replace

import numpy as np
import pytest

from gazekey.auth.challenge.calibration import PERSONAL, calibrate
from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.enrolment import Enrolment
from gazekey.auth.gaze_quality import GLARE, GazeQuality
from gazekey.auth.liveness.smile import SmileCheck
from gazekey.common.outcome import Status
from gazekey.common.sample import GAZE_FEATURES, Relief, Sample
from gazekey.common.stimulus import NO_GUIDE, Guide, Hint
from support.eyes import AREA, DISPLAY, NO_CHECKS, OWNER, attempt, degrees, face_at, follower


def enrol(eyes, **options):
    enrolment = Enrolment(DISPLAY, NO_CHECKS)
    outcome, _ = attempt(eyes, None, login=enrolment, **options)
    return enrolment, outcome


def enrol_guided(delay, smile_mm):
    """With every check. The person does what each cue asks, that much later."""
    enrolment, cues = Enrolment(DISPLAY, choose=choose_with(np.random.default_rng(0))), []
    see, advance = enrolment.see, enrolment.advance

    def noting(now):
        events = advance(now)
        cues.extend((now, event) for event in events)
        return events

    def moving(sample):
        heeded = [event for time, event in cues if time < sample.time - delay]
        guide = next((event for event in reversed(heeded) if isinstance(event, Guide)), NO_GUIDE)
        turn, smile = 12 * np.array(guide[:2]), smile_mm * (Hint.SMILE in heeded)
        relief = Relief(turn[0], 0.6 * turn[0])
        see(replace(sample, turn=turn, iris_mm=3 * np.radians(turn[0]), relief=relief, smile_mm=smile))

    enrolment.see, enrolment.advance = moving, noting
    return enrolment, attempt(follower, None, login=enrolment, fps=15)[0], cues[-1][0]


@pytest.mark.parametrize(("delay", "seconds"), [(0.9, 24), (3.0, 35)])
def test_a_slow_person_gets_more_time_for_each_move(delay, seconds):
    enrolment, outcome, took = enrol_guided(delay, smile_mm=12)
    assert (outcome.status, outcome.details["poses"]) == (Status.OK, 5)
    assert took == pytest.approx(seconds, abs=1)
    assert (enrolment.look.relief_share, enrolment.look.eye_depth_mm) == pytest.approx((0.6, 3), abs=0.01)


def test_without_a_smile_nothing_is_saved_since_no_login_would_pass():
    enrolment, outcome, _ = enrol_guided(0.9, smile_mm=2)
    assert enrolment.look is None
    assert SmileCheck.advice in outcome.message


def test_without_moves_it_ends_within_25_seconds_even_if_the_face_comes_late():
    enrolment, outcome = enrol(lambda now, shown: follower(now, shown) if now > 3.3 else None)
    assert outcome.status is Status.OK
    assert enrolment.due <= 25


def test_it_measures_the_reaction_and_asks_for_the_missing_head_turns():
    _, outcome = enrol(follower)
    assert outcome.details["reaction_ms"] == pytest.approx(230, abs=20)
    assert outcome.details["quality"] == "usable"
    assert "Turn your head" in outcome.message


@pytest.mark.parametrize(
    ("eyes", "face", "reason"),
    [
        (lambda now, shown: degrees((0, 0)), lambda now: OWNER, "Keep your eyes on the dot"),
        (lambda now, shown: follower(now, shown) if now < 3 else None, lambda now: OWNER, "out of sight"),
        (follower, lambda now: OWNER if now < 15 else face_at(1.3), "More than one face"),
    ],
)
def test_a_poor_enrolment_is_not_kept_and_says_why(eyes, face, reason):
    enrolment, outcome = enrol(eyes, face=face)
    assert (enrolment.look, outcome.status) == (None, Status.POOR)
    assert reason in outcome.message


def test_calibration_learns_gain_and_head_lever_despite_a_lapse_and_a_useless_feature():
    rng = np.random.default_rng(0)

    def readings(count):
        targets, features = rng.uniform(-12, 12, (count, 2)), np.zeros((count, GAZE_FEATURES))
        features[:, 7:] = rng.normal(0, 8, (count, 2))
        features[:, 2:4] = 0.7 * targets + 0.4 * features[:, 7:] + 5 + rng.normal(0, 0.2, (count, 2))
        features[:, :2] = rng.normal(0, 6, (count, 2))
        return features, targets

    features, targets = readings(36)
    targets[0] += 25
    calibration = calibrate(features, targets, np.ones(36)).calibration
    features, targets = readings(200)
    error = (calibration.gaze(features) - targets).std(axis=0)
    assert error.max() < 0.6
    assert calibration.noise_deg == pytest.approx(error, rel=0.7)


@pytest.mark.parametrize(
    ("error_deg", "good", "usable"), [(1, True, True), (6, False, True), (25, False, False)]
)
def test_quality_follows_the_error_and_glare_is_named_as_its_cause(error_deg, good, usable):
    rng = np.random.default_rng(0)
    targets = rng.uniform((-15, -9), (15, 9), (36, 2))
    features = (targets + rng.normal(0, error_deg, targets.shape)) @ np.linalg.pinv(PERSONAL.weights)
    quality = GazeQuality.of(features, targets, np.ones(36))
    assert (quality.is_good, quality.is_usable) == (good, usable)
    assert quality.advice([Sample(0, has_glare=True)], AREA) == [GLARE]
