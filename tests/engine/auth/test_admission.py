import pytest

from gazekey.auth.admission import (
    Account,
    Counters,
    Limits,
    Requester,
    Seat,
    Session,
    believed,
    require_attempt_left,
    require_presence,
)
from gazekey.common.errors import RefusedError

ALICE = Account("alice", 1000)
DESK = Session("1", 1000, "user", False)
SSH = Session("2", 1000, "user", True)
OTHER_CONSOLE = Session("3", 1000, "user", False)
BOBS = Session("4", 1001, "user", False)
GREETER = Session("c1", 120, "greeter", False)
SUDO, ROOT = Requester(1000, 7, "sudo"), Requester(0, 7, "gdm")
SERVICE = Requester(0, 7, "polkit-1")
GETTY = Requester(0, 7, "login", "/dev/tty2")


@pytest.mark.parametrize(
    ("requester", "seat"),
    [
        (SUDO, Seat(DESK, DESK, (DESK,))),
        (SUDO, Seat(DESK, None, (DESK,))),
        (ROOT, Seat(GREETER, None)),
        (SERVICE, Seat(GREETER, GREETER)),
        (SERVICE, Seat(DESK, DESK, (DESK,))),
        (SERVICE, Seat(DESK, None, (DESK,), runs_under=1000)),
        (GETTY, Seat(None, None, console="tty2")),
    ],
)
def test_admitted(requester, seat):
    assert require_presence(requester, ALICE, seat) is None


@pytest.mark.parametrize(
    ("requester", "seat", "reason"),
    [
        (Requester(1001, 7, "su"), Seat(DESK, DESK), "your own account"),
        (SUDO, Seat(DESK, SSH, (DESK, SSH)), "remote sessions"),
        (Requester(0, 7, "sshd", "ssh", "127.0.0.1"), Seat(GREETER, None), "remote sessions"),
        (SUDO, Seat(DESK, None, (DESK, SSH)), "also logged in remotely"),
        (SUDO, Seat(DESK, DESK, (DESK, SSH)), "also logged in remotely"),
        (SUDO, Seat(DESK, DESK, falling_asleep=True), "going to sleep"),
        (SERVICE, Seat(DESK, None, (DESK,)), "cannot tell for whom"),
        (SERVICE, Seat(DESK, None, (DESK,), runs_under=1001), "cannot tell for whom"),
        (ROOT, Seat(DESK, None, (DESK,)), "cannot tell for whom"),
        (SERVICE, Seat(GREETER, None), "not the user"),
        (SUDO, Seat(DESK, OTHER_CONSOLE), "on the screen"),
        (SUDO, Seat(None, DESK), "on the screen"),
        (GETTY._replace(service="su"), Seat(None, None, console="tty2"), "not the user"),
        (SUDO, Seat(BOBS, None), "not the user"),
        (ROOT, Seat(BOBS, BOBS), "not the user"),
        (SUDO, Seat(GREETER, None), "not the user"),
        (GETTY, Seat(None, None, console="tty3"), "not the user"),
        (Requester(0, 7, "login"), Seat(None, None), "not the user"),
        (GETTY._replace(uid=1000), Seat(None, None, console="tty2"), "not the user"),
    ],
)
def test_refused(requester, seat, reason):
    with pytest.raises(RefusedError, match=reason):
        require_presence(requester, ALICE, seat)


def test_only_root_speaks_for_another_process():
    assert believed(Requester(0, 9), GETTY) == GETTY
    assert believed(Requester(1001, 9), GETTY._replace(remote_host="far")) == Requester(
        1001, 9, remote_host="far"
    )


def test_the_fifth_attempt_and_the_last_second_are_allowed():
    assert require_attempt_left(Counters(4, 0), Limits(), 72 * 3600 - 1) is None


@pytest.mark.parametrize(
    ("counters", "now"),
    [(Counters(5, 0), 1), (Counters(0, 0), 72 * 3600), (Counters(), 1), (Counters(0, 9000), 1)],
)
def test_the_password_falls_due(counters, now):
    with pytest.raises(RefusedError, match="password"):
        require_attempt_left(counters, Limits(), now)


def test_a_password_just_checked_stands_in_for_the_clock_and_for_nothing_else():
    assert require_attempt_left(Counters(4, 0), Limits(), 1e9, after_password=True) is None
    for counters in (Counters(5, 0), Counters()):
        with pytest.raises(RefusedError, match="password"):
            require_attempt_left(counters, Limits(), 1, after_password=True)
