"""An eye tracker and an extra method can refuse a login, and never grant one."""

import numpy as np
import pytest

from gazekey.auth.challenge.freshness import USUAL_JUMPS, choose_with
from gazekey.auth.evidence import Reason
from gazekey.auth.login import Login
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need
from gazekey.common.stimulus import NO_TINT, Tint
from support.eyes import DISPLAY, LOOK, NO_CHECKS, attempt, degrees, follower
from support.subjects import Subject, log_in


def stare(now, shown):
    return degrees((0, 0))


def with_tracker(camera_sees, tracker_sees):
    login = Login([LOOK], DISPLAY, NO_CHECKS, choose_with(np.random.default_rng(0)), tracker=True)
    login.see_tracker(np.zeros(1), np.zeros((1, 2)))  # it streams before any face is found

    def eyes(now, shown):
        if tracker_sees:
            login.see_tracker(np.array([now - 0.06]), tracker_sees(now, shown)[None] - degrees((0, 0)))
        return camera_sees(now, shown)

    return attempt(eyes, None, login=login)[0]


@pytest.mark.parametrize(
    ("camera_sees", "tracker_sees", "status"),
    [
        (follower, follower, Status.MATCH),
        (follower, stare, Status.NO_MATCH),
        (follower, None, Status.NO_MATCH),
        (stare, follower, Status.NO_MATCH),
    ],
)
def test_camera_and_tracker_must_both_see_the_eyes_follow(camera_sees, tracker_sees, status):
    outcome = with_tracker(camera_sees, tracker_sees)
    assert outcome.status is status
    assert outcome.details["jumps"] <= USUAL_JUMPS


def test_a_login_without_a_tracker_ignores_one():
    login = Login([LOOK], DISPLAY, NO_CHECKS, choose_with(np.random.default_rng(0)))

    def eyes(now, shown):
        login.see_tracker(np.array([now]), np.zeros((1, 2)))
        return follower(now, shown)

    assert attempt(eyes, None, login=login)[0].status is Status.MATCH


class Extra:
    """Ends after ten frames."""

    def __init__(self, objection):
        self.outcome, self.due, self.objection = None, 0.0, Reason.UNFINISHED
        self.samples, self._final = [], objection

    def needs(self, time):
        return Need.FACE

    def see(self, sample):
        self.samples.append(sample)

    def advance(self, now):
        self.due = now + 1
        if len(self.samples) == 10:
            self.outcome, self.objection = Outcome(Status.OK, ""), self._final
        return ["extra"]


@pytest.mark.parametrize(
    ("subject", "objection", "reason", "frames"),
    [
        (Subject(), None, None, 10),
        (Subject(), Reason.NOT_RECOGNISED, Reason.NOT_RECOGNISED, 10),
        (Subject(lit=0, veil=0.05), None, Reason.NOT_LIVE, 0),
    ],
)
def test_an_extra_method_runs_last_and_alone(subject, objection, reason, frames):
    extra = Extra(objection)
    login = Login([LOOK], DISPLAY, choose=choose_with(np.random.default_rng(0)), extra=extra)
    outcome, events = log_in(subject, login=login)
    assert (outcome.details.get("reason"), len(extra.samples)) == (reason, frames)
    assert all(sample.embedding is not None and sample.colour is None for sample in extra.samples)
    assert ([event for event in events if isinstance(event, Tint)][-1] == NO_TINT) == bool(frames)
    assert (events[-1] == "extra") == bool(frames)
