"""One attempt's guards and consequences, with stand-ins for all that it consults."""

import asyncio
import contextlib
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import AsyncMock, MagicMock, Mock, call

import pytest

from gazekey.auth.admission import Account, Requester, Seat, Session
from gazekey.auth.challenge.freshness import choose_secretly
from gazekey.auth.policy import LEVELS
from gazekey.bus.server import Call
from gazekey.common.errors import RefusedError
from gazekey.common.face_model import FIRST_FACE_MODEL
from gazekey.common.outcome import Outcome, Status
from gazekey.daemon import attempts as module
from gazekey.daemon.attempts import PRACTICE_SECONDS, Attempts, Purpose
from gazekey.vision.observer import Observer
from support.eyes import DISPLAY, LOOK

ALICE = Account("alice", 1000)
DESK, GREETER = Session("1", 1000, "user", False), Session("c1", 120, "greeter", False)
SUDO, LOCKER, SDDM = Requester(1000, 7, "sudo"), Requester(1000, 7, "kde"), Requester(0, 7, "sddm")
MATCH, NO_MATCH = Outcome(Status.MATCH, "Yes."), Outcome(Status.NO_MATCH, "No.")
OUTDATED = replace(LOOK, face_model=FIRST_FACE_MODEL)
LOGIN, SECOND_FACTOR, TRIAL, PRACTICE = Purpose


class Engine:
    """As it starts out, everything lets alice in."""

    def __init__(self):
        self.verdict, self.draws, self.extra = MATCH, True, None
        self.settings = SimpleNamespace(tracker=None, security="standard")
        self.callers, self.agents, self.camera, self.templates = (Mock() for _ in range(4))
        self.counters, self.standings, self.watches, self.renewals = (MagicMock() for _ in range(4))
        self.callers.require_presence = AsyncMock(return_value=Seat(DESK, DESK))
        self.camera.cameras, self.camera.run = AsyncMock(), AsyncMock(side_effect=self._film)
        self.chosen = Mock(display=DISPLAY, with_cause=lambda outcome: outcome)
        self.chosen.taken.return_value = contextlib.nullcontext()
        self.agents.choose.side_effect = self._choose
        self.templates.usable.return_value = [LOOK]
        self.templates.read.return_value = {"look": LOOK}
        self.templates.locked = None
        self.standings.keyring_notice.return_value = ""
        self.standings.record_pass.side_effect = lambda account, outcome, notice: outcome
        self.standings.record_failure.side_effect = lambda account, outcome, counted: outcome

    def run(self, purpose=LOGIN, requester=SUDO, caller=0, recorder=None):
        parts = (self.callers, self.agents, self.camera, self.templates, self.counters, self.standings)
        attempts = Attempts(self.settings, *parts, self.watches, self.renewals, self.extra)
        asking = Call(":1.5", Requester(caller, 9), Mock(), Mock(), Mock())
        return asyncio.run(attempts.run(asking, ALICE, requester, [], recorder, purpose))

    def _choose(self, account, seat, display, place):
        self.chosen.place = place
        return self.chosen

    def _film(self, login, routed, count, *rest):
        if self.draws:
            count()
        if isinstance(self.verdict, Exception):
            raise self.verdict
        return self.verdict


@pytest.fixture
def engine():
    return Engine()


@pytest.mark.parametrize(
    ("guard", "purposes"),
    [
        ("callers.require_presence", set(Purpose)),
        ("callers.require_no_password_prompt", {LOGIN, TRIAL, PRACTICE}),
        ("standings.require_enabled", {LOGIN}),
        ("templates.usable", set(Purpose)),
        ("templates.require_room", set(Purpose)),
        ("camera.models.require", set(Purpose)),
        ("camera.cameras", set(Purpose)),
        ("counters.require_attempt_left", {LOGIN, SECOND_FACTOR}),
        ("extra.require_enrolled", set(Purpose)),
    ],
)
@pytest.mark.parametrize("purpose", Purpose)
def test_each_guard_refuses_before_the_camera_runs(engine, guard, purposes, purpose):
    engine.extra, part = Mock(login_seconds=21.0), engine
    for name in guard.split("."):
        part = getattr(part, name)
    part.side_effect = RefusedError(guard)
    if purpose in purposes:
        with pytest.raises(RefusedError, match=guard):
            engine.run(purpose)
        engine.camera.run.assert_not_called()
    else:
        assert engine.run(purpose) == MATCH


def test_only_root_is_believed_about_a_password_while_polkit_asks_for_one(engine):
    engine.callers.require_no_password_prompt.side_effect = RefusedError("polkit")
    with pytest.raises(RefusedError, match="polkit"):
        engine.run(SECOND_FACTOR, caller=1000)


def test_a_screen_without_a_drawer_is_told_nothing_about_the_user(engine):
    engine.agents.choose.side_effect = RefusedError("no drawer")
    engine.templates.usable.side_effect = RefusedError("not enrolled")
    for requester, told in ((LOCKER, "no drawer"), (SUDO, "not enrolled")):
        with pytest.raises(RefusedError, match=told):
            engine.run(requester=requester)


def test_only_a_locker_must_wait_for_its_lock_to_settle(engine):
    engine.agents.require_settled_lock.side_effect = RefusedError("just locked")
    assert engine.run() == MATCH
    with pytest.raises(RefusedError, match="just locked"):
        engine.run(requester=LOCKER)


@pytest.mark.parametrize("tracker", [None, "socket"])
def test_the_login_gets_the_settings_and_secret_draws(engine, monkeypatch, tracker):
    monkeypatch.setattr(module, "Login", login := Mock())
    monkeypatch.setattr(module, "find_tracker", find := Mock())
    engine.settings.security, engine.settings.tracker = "strict", tracker
    engine.run()
    wanted = call([LOOK], DISPLAY, LEVELS["strict"], choose_secretly, tracker=bool(tracker), extra=None)
    assert (login.call_args, find.called) == (wanted, bool(tracker))
    assert engine.camera.run.call_args.args[3:] == (tracker and login().see_tracker, Observer, None)


def test_a_recorder_sees_every_draw(engine, monkeypatch):
    monkeypatch.setattr(module, "Login", login := Mock())
    engine.run(recorder=(recorder := Mock()))
    assert login.call_args.args[3] is recorder.choose


def test_an_extra_method_adds_its_challenge_its_observer_and_its_time(engine, monkeypatch):
    monkeypatch.setattr(module, "Login", login := Mock())
    engine.extra = Mock(login_seconds=21.0)
    engine.run()
    assert login.call_args.kwargs["extra"] is engine.extra.challenge()
    assert engine.camera.run.call_args.args[4] is engine.extra.observer
    engine.watches.note_attempt.assert_called_once_with(ALICE, 21.0)


@pytest.mark.parametrize("purpose", Purpose)
def test_what_could_grant_is_counted_and_a_practice_leaves_no_trace(engine, purpose):
    engine.verdict, counts = NO_MATCH, purpose in (LOGIN, SECOND_FACTOR)
    assert engine.run(purpose) == NO_MATCH
    asked = [call(ALICE, after_password=purpose is SECOND_FACTOR)] * counts
    assert engine.counters.count_attempt.call_args_list == asked
    assert engine.counters.require_attempt_left.call_args_list == asked
    noted = [call(ALICE, NO_MATCH, counted=counts)] * (purpose is not PRACTICE)
    assert engine.standings.record_failure.call_args_list == noted
    assert engine.watches.note_verdict.called == (purpose is not PRACTICE)
    assert engine.watches.lending_camera.call_args_list == [call(ALICE, PRACTICE_SECONDS)] * (not noted)
    engine.standings.record_pass.assert_not_called()
    engine.chosen.tell.assert_called_once_with(NO_MATCH)


def test_an_attempt_that_drew_no_dot_is_not_counted(engine):
    engine.verdict, engine.draws = NO_MATCH, False
    engine.run()
    engine.standings.record_failure.assert_called_once_with(ALICE, NO_MATCH, counted=False)


@pytest.mark.parametrize("purpose", Purpose)
def test_a_pass_clears_the_failures_unless_it_was_practice(engine, purpose):
    engine.run(purpose)
    assert engine.standings.record_pass.called == (purpose is not PRACTICE)


def test_a_camera_that_fails_midway_costs_the_attempt_and_says_so(engine):
    engine.verdict = RefusedError("unplugged")
    engine.standings.record_failure.side_effect = lambda account, outcome, counted: ("cost", counted)
    with pytest.raises(RefusedError) as refusal:
        engine.run()
    assert refusal.value.outcome == ("cost", True)


@pytest.mark.parametrize("change", ["locked", "gone", "disabled"])
def test_a_match_is_void_if_the_user_would_no_longer_be_admitted(engine, change):
    later = {"locked": Seat(DESK._replace(locked=True), DESK), "gone": RefusedError("gone")}
    engine.callers.require_presence.side_effect = [Seat(DESK, DESK), later.get(change, Seat(DESK, DESK))]
    engine.standings.require_enabled.side_effect = [
        None,
        RefusedError(change) if change == "disabled" else None,
    ]
    with pytest.raises(RefusedError, match=change):
        engine.run()
    engine.standings.record_pass.assert_not_called()
    engine.watches.note_verdict.assert_not_called()


@pytest.mark.parametrize(
    ("purpose", "requester", "in_good_standing", "senders"),
    [
        (LOGIN, SUDO, False, [":1.5"]),
        (LOGIN, LOCKER, True, [""]),
        (SECOND_FACTOR, SUDO, True, [":1.5"]),
        (SECOND_FACTOR, SUDO, False, []),
    ],
)
def test_a_mere_claim_cannot_help_to_end_a_watch(engine, purpose, requester, in_good_standing, senders):
    engine.standings.is_in_good_standing.return_value = in_good_standing
    engine.run(purpose, requester)
    assert [each.args[0].sender for each in engine.watches.note_verdict.call_args_list] == senders


@pytest.mark.parametrize(
    ("requester", "verdict", "has_agent", "quiet"),
    [
        (LOCKER, MATCH, True, True),
        (LOCKER, NO_MATCH, True, False),
        (LOCKER, MATCH, False, False),
        (SUDO, MATCH, True, False),
    ],
)
def test_only_an_unlock_quietens_its_drawer(engine, requester, verdict, has_agent, quiet):
    engine.verdict, engine.chosen.agent = verdict, Mock() if has_agent else None
    engine.run(requester=requester)
    assert engine.agents.keep_quiet.called == quiet


def locked_key(allows_renewal=True, holds=True):
    return Mock(allows_renewal=allows_renewal, holds=lambda account: holds)


@pytest.mark.parametrize(
    ("looks", "locked", "status"),
    [
        ([OUTDATED], None, Status.OUTDATED),
        ([], locked_key(), Status.DAMAGED),
        ([OUTDATED, LOOK], None, None),
        ([LOOK], locked_key(), None),
        ([], None, None),
        ([], locked_key(allows_renewal=False), None),
        ([], locked_key(holds=False), None),
    ],
)
def test_a_password_allows_one_enrolment_only_where_no_look_can_serve(engine, caplog, looks, locked, status):
    engine.templates.read.return_value, engine.templates.locked = dict(enumerate(looks)), locked
    with pytest.raises(RefusedError) if status else contextlib.nullcontext() as refusal:
        engine.run(SECOND_FACTOR)
    assert (refusal and refusal.value.outcome.status) == status
    assert engine.renewals.allow.called == ("may enrol once" in caplog.text) == bool(status)


@pytest.mark.parametrize(
    ("requester", "purpose", "recording", "notice", "title"),
    [
        (SUDO, LOGIN, False, "Keyring.", "sudo is asking for alice"),
        (SUDO._replace(service=""), LOGIN, False, "", "gazekey is asking for alice"),
        (SUDO, LOGIN, True, "", "gazekey is RECORDING alice"),
        (SUDO, PRACTICE, False, "", "A trial login: nothing is counted or unlocked"),
        (LOCKER, LOGIN, False, "", "Unlock the screen"),
        (SDDM, LOGIN, False, "", "Log in"),
        (SDDM, LOGIN, False, "Keyring.", "Log in. Keyring."),
        (SDDM, SECOND_FACTOR, False, "Keyring.", "Log in"),
        (SDDM, LOGIN, True, "", "gazekey is RECORDING"),
    ],
)
def test_the_title_names_what_is_asking(engine, requester, purpose, recording, notice, title):
    engine.callers.require_presence.return_value = Seat(GREETER if requester is SDDM else DESK, None)
    engine.standings.keyring_notice.return_value, recorder = notice, Mock()
    engine.run(purpose, requester, recorder=recorder if recording else None)
    assert engine.chosen.taken.call_args.args[2] == title
    assert recorder.begin.called == recording
    assert engine.standings.keyring_notice.called == (requester is SDDM and purpose is LOGIN)
