"""What the engine makes of each answer from logind and polkit, and of none."""

import asyncio
import contextlib
import threading
from unittest.mock import AsyncMock, Mock

import pytest
from dbus_fast import DBusError

from gazekey.auth.admission import Account, Requester, Seat, Session
from gazekey.bus.server import Call
from gazekey.common.errors import RefusedError
from gazekey.daemon import caller_checks as module
from gazekey.daemon.caller_checks import MAX_NAME_LENGTH, CallerChecks

ALICE = Account("alice", 1000)
DESK, BOBS = Session("1", 1000, "user", False), Session("2", 1001, "user", False)
GREETER = Session("c1", 120, "greeter", False)
BUS_ERROR = DBusError("org.freedesktop.DBus.Error.Failed", "broken")
LONG_NAME = "a" * (MAX_NAME_LENGTH + 1)


def call_of(uid, pid=9):
    return Call(":1.5", Requester(uid, pid), threading.Event(), Mock(), Mock())


@pytest.fixture
def checks():
    return CallerChecks(Mock(), {"alice": 1000, LONG_NAME: 1000})


@pytest.fixture
def read_seat(monkeypatch):
    monkeypatch.setattr(module.logind, "read_seat", read_seat := AsyncMock(return_value=Seat(DESK, DESK)))
    return read_seat


@pytest.fixture
def is_authorized(monkeypatch):
    monkeypatch.setattr(module.polkit, "is_authorized", is_authorized := AsyncMock(return_value=True))
    return is_authorized


def test_a_caller_may_name_only_a_known_account_of_their_own(checks):
    assert checks.account(call_of(1000), "alice") == checks.account(call_of(0), "alice") == ALICE
    assert CallerChecks(Mock(), None).account(call_of(0), "root") == Account("root", 0)
    for uid, name, reason in ((1001, "alice", "your own"), (0, "bob", "no such"), (0, LONG_NAME, "no such")):
        with pytest.raises(RefusedError, match=reason):
            checks.account(call_of(uid), name)


@pytest.mark.parametrize(
    ("pid", "answer", "reason"),
    [
        (0, Seat(DESK, DESK), "no process id"),
        (9, BUS_ERROR, "logind cannot say"),
        (9, TimeoutError(), "logind cannot say"),
        (9, Seat(BOBS, None), "not the user"),
    ],
)
def test_without_logind_s_word_nobody_is_present(checks, read_seat, pid, answer, reason):
    read_seat.side_effect = [answer, answer]
    with pytest.raises(RefusedError, match=reason):
        asyncio.run(checks.require_presence(Requester(1000, pid), ALICE))
    assert asyncio.run(checks.seat_if_present(call_of(1000, pid), ALICE)) is None


def test_the_user_at_the_screen_has_its_session(checks, read_seat):
    assert asyncio.run(checks.seat_if_present(call_of(1000), ALICE)) == Seat(DESK, DESK)
    assert asyncio.run(checks.own_session(call_of(1000), ALICE)) == DESK.id
    assert asyncio.run(checks.session_to_draw_for(call_of(1000))) == DESK


@pytest.mark.parametrize("seat", [Seat(GREETER, GREETER), Seat(None, None, console="tty2")])
def test_a_login_screen_is_nobody_s_session(checks, read_seat, seat):
    read_seat.return_value = seat
    asking = Call(":1.5", Requester(0, 9, "login", "tty2"), Mock(), Mock(), Mock())
    with pytest.raises(RefusedError, match="no session"):
        asyncio.run(checks.own_session(asking, ALICE))


@pytest.mark.parametrize(
    ("facts", "ended"),
    [(None, True), ({"State": "closing"}, True), ({"State": "active"}, False), (BUS_ERROR, False)],
)
def test_a_session_has_ended_only_if_logind_says_so(checks, monkeypatch, facts, ended):
    monkeypatch.setattr(module, "session_facts", AsyncMock(side_effect=[facts]))
    assert asyncio.run(checks.has_ended("1")) is ended


@pytest.mark.parametrize(
    ("uid", "active", "answer", "reason"),
    [
        (1000, DESK, True, None),
        (0, BOBS, False, None),
        (1000, BOBS, True, "not the user"),
        (1000, DESK, False, "needs your password"),
        (1000, DESK, TimeoutError(), "needs your password"),
        (1000, DESK, BUS_ERROR, "polkit cannot"),
    ],
)
def test_a_change_takes_root_or_the_seat_and_the_password(
    checks, read_seat, is_authorized, uid, active, answer, reason
):
    read_seat.return_value, is_authorized.side_effect = Seat(active, None), [answer]
    with pytest.raises(RefusedError, match=reason) if reason else contextlib.nullcontext():
        asyncio.run(checks.require_owner(call_of(uid), ALICE))
    assert checks.require_no_password_prompt(ALICE) is None


def test_a_password_is_void_once_its_caller_has_gone(checks, is_authorized):
    (asking := call_of(1000)).gone.set()
    with pytest.raises(RefusedError, match="needs your password"):
        asyncio.run(checks.require_password(asking, "action"))


def test_gaze_cannot_answer_polkit_s_prompt_for_a_change_to_gazekey(checks, is_authorized):
    is_authorized.side_effect = lambda *_: checks.require_no_password_prompt(ALICE)
    with pytest.raises(RefusedError, match="This change to gazekey needs the password"):
        asyncio.run(checks.require_password(call_of(1000), "action"))
