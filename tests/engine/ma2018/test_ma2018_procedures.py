"""The stimulus, the verdict and the store, on made-up readings."""

import contextlib

import numpy as np
import pytest

from gazekey.auth.admission import Account
from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.evidence import Reason
from gazekey.auth.login import Login, Phase
from gazekey.common.errors import DamagedError, RefusedError
from gazekey.common.outcome import Status
from gazekey.common.sample import GAZE_FEATURES
from gazekey.common.stimulus import Area, Dot
from gazekey.daemon.enrolments import ENROLMENT_SECONDS, KEY_SECONDS
from gazekey.ma2018.classifier import Svm
from gazekey.ma2018.method import Ma2018
from gazekey.ma2018.procedures import CANNOT_FOLLOW, LESSON_SECONDS, Challenge, Lesson
from gazekey.ma2018.profile import Profile
from gazekey.ma2018.route import Route, to_cm
from gazekey.ma2018.streams import Reading, StreamedSample
from gazekey.ma2018.take import STATIC_FEATURES
from gazekey.store.extras import KIND, Extras
from gazekey.store.vault import Vault
from support.eyes import DISPLAY, LOOK, NO_CHECKS, attempt, face_at, follower
from support.eyes import OWNER as FACE

AREA = Area(310, 174)
OWNER, STRANGER = np.repeat(np.eye(2), 100, axis=1)
ALICE = Account("alice", 1000)


def seeded(seed=0):
    return choose_with(np.random.default_rng(seed))


def run(procedure, who=OWNER, gaze=lambda cm: cm, track=lambda time: 1, fps=25):
    """Returns the outcome, and each event with its time."""
    rng, events, dot, time = np.random.default_rng(0), [], Dot(0, 0), 0.0
    while procedure.outcome is None:
        looked = gaze(to_cm(np.array(dot), AREA)) + rng.normal(0, 0.5, 2)
        reading = Reading(looked, who + rng.normal(0, 0.3, len(who)))
        procedure.see(
            StreamedSample(
                time, track(time), gaze_features=np.zeros(GAZE_FEATURES), embedding=who, reading=reading
            )
        )
        for event in procedure.advance(time):
            events.append((time, event))
            dot = event if isinstance(event, Dot) else dot
        time += 1 / fps
    return procedure.outcome, events


def log_in(profile, face=FACE, **scene):
    """The owner follows the default's dots, and then `scene` plays."""
    login = Login([LOOK], DISPLAY, NO_CHECKS, seeded(), extra=Challenge(AREA, [profile], seeded()))
    see = login.see

    def see_dots(sample):
        see(sample)
        if login.phase is Phase.EXTRA:
            raise StopIteration

    login.see = see_dots
    with contextlib.suppress(StopIteration):
        attempt(follower, None, login=login, face=lambda now: face)
    login.see = see
    return run(login, **scene)


def lesson(between_sittings=0):
    rng = np.random.default_rng(1)
    errors = rng.uniform(0.2, 0.6, (12, 2, STATIC_FEATURES))
    faces = STRANGER / 10 + rng.normal(0, 0.01, (12, 2, len(STRANGER)))
    faces[:, 1] += np.resize([1, -1], (12, 1)) * between_sittings
    return Lesson(AREA, np.dstack([errors, faces]), seeded())


@pytest.fixture(scope="module")
def profile():
    outcome, events = run(learning := lesson())
    assert outcome.status is Status.OK
    assert events[-1][0] < LESSON_SECONDS + 1 < 180 - (ENROLMENT_SECONDS - KEY_SECONDS)
    return learning.profile


def test_the_dot_rests_and_glides_in_turns_and_500_frames_are_kept(profile):
    _, events = run(challenge := Challenge(AREA, [profile], seeded()), fps=60)
    times = np.array([time for time, event in events if isinstance(event, Dot)])
    moves = times[1:] - times[0]
    assert len(moves) == 5 * 50
    assert ((moves - 0.03) % 4 > 2).all()
    assert challenge.take.gaze_cm.shape == challenge.take.target_cm.shape == (5, 100, 2)
    assert to_cm(np.array([1, -1]), AREA) == pytest.approx([15.5, -18.2])


def test_a_place_is_drawn_only_when_the_dot_sets_off_for_it():
    drawn = []
    route = Route(AREA, lambda chances, _: drawn.append(0) or int(chances.argmax()))
    for seconds, places in ((0, 1), (2, 1), (2.04, 2), (6, 2), (6.04, 3)):
        route.dots(np.array(seconds))
        assert len(drawn) == places


@pytest.mark.parametrize(
    ("scene", "reason"),
    [
        ({}, None),
        ({"fps": 15}, None),
        ({"gaze": lambda cm: cm + 3.5}, None),
        ({"gaze": lambda cm: cm + 4.5}, Reason.NOT_FOLLOWED),
        ({"who": STRANGER}, Reason.NOT_RECOGNISED),
        ({"gaze": lambda cm: cm * (-1, 1)}, Reason.NOT_FOLLOWED),
        ({"track": lambda time: 1 + (time > 0.02)}, Reason.FACE_LOST),
        ({"track": lambda time: None if 20 < time < 20.05 else 1}, Reason.FACE_LOST),
        ({"fps": 5}, Reason.UNFINISHED),
    ],
)
def test_after_a_pass_the_challenge_must_pass_too(profile, scene, reason):
    outcome, _ = log_in(profile, **scene)
    assert (outcome.status, outcome.details.get("reason")) == (
        Status.NO_MATCH if reason else Status.MATCH,
        reason,
    )


def test_the_challenge_cannot_overturn_a_refusal(profile):
    outcome, events = log_in(profile, face=face_at(1.3))
    assert (outcome.status, events) == (Status.NO_MATCH, [])


def test_the_challenge_alone_grants_nothing(profile):
    assert run(Challenge(AREA, [profile], seeded()))[0].status is Status.OK


def test_what_changes_between_the_others_sittings_does_not_count_against_the_user():
    lamp = np.r_[np.full(50, -0.2), np.zeros(50), np.full(50, 0.2), np.zeros(50)]
    relit = np.r_[np.full(STATIC_FEATURES, 0.4), OWNER / 10 + lamp]
    for between_sittings, recognised in ((0, False), (lamp, True)):
        run(learning := lesson(between_sittings), fps=10)
        assert (learning.profile.svm.score(relit) > 0) == recognised


def test_eyes_that_the_network_cannot_read_are_not_enrolled():
    outcome, _ = run(learning := lesson(), gaze=lambda cm: 0 * cm, fps=10)
    assert (*outcome[:2], learning.profile) == (Status.POOR, CANNOT_FOLLOW, None)


def test_the_grid_search_takes_a_round_kernel_for_a_round_border():
    points = np.random.default_rng(0).normal(size=(90, 2))
    svm = Svm.fit(points, np.hypot(*points.T) < 1.1, np.ones(2))
    assert svm.gamma > 0
    assert [svm.score(np.array(point)) > 0 for point in ((0, 0), (2, 0), (-2, 0))] == [True, False, False]


def test_profiles_are_stored_and_deleted_with_their_looks(profile, tmp_path):
    extras = Extras(vault := Vault(tmp_path))
    extras.add(ALICE, "look-1", profile.to_arrays("old"))
    extras.add(ALICE, "with v1.5 glasses", profile.to_arrays("new"))
    stored = Profile.from_arrays(extras.read(ALICE)["with v1.5 glasses"])
    features = np.r_[np.ones(STATIC_FEATURES), OWNER]
    assert stored.svm.score(features) == profile.svm.score(features)
    extras.keep_only(ALICE, ["look-1"])
    assert list(extras.read(ALICE)) == ["look-1"]
    with pytest.raises(RefusedError, match="new enrolment"):
        Ma2018(None).require_enrolled(extras.read(ALICE).values())
    vault.path(ALICE, KIND).write_bytes(b"damaged")
    with pytest.raises(DamagedError):
        extras.read(ALICE)
    extras.keep_only(ALICE, [])
    assert not vault.path(ALICE, KIND).exists()
