import pytest

from gazekey.auth.admission import Requester, Seat, Session, believed
from gazekey.auth.screens import Place, place_of, session_to_draw_for
from gazekey.common.errors import RefusedError

DESK = Session("1", 1000, "user", False)
SSH = Session("2", 1000, "user", True)
GREETER = Session("c1", 120, "greeter", False)
POSING = Session("3", 1001, "greeter", False)  # by XDG_SESSION_CLASS


@pytest.mark.parametrize(
    ("uid", "seat"),
    [
        (1000, Seat(DESK, DESK)),
        (1000, Seat(DESK._replace(locked=True), None)),
        (120, Seat(GREETER, GREETER)),
        (120, Seat(GREETER, None)),
        (0, Seat(GREETER, None)),
        (60578, Seat(GREETER._replace(uid=60578), None)),
    ],
)
def test_the_owner_of_the_screen_may_draw(uid, seat):
    assert session_to_draw_for(Requester(uid, 9), seat) == seat.active


@pytest.mark.parametrize(
    ("uid", "seat"),
    [
        (1000, Seat(GREETER, None)),
        (1001, Seat(DESK, None)),
        (120, Seat(DESK, None)),
        (0, Seat(DESK, None)),
        (0, Seat(GREETER, SSH)),
        (1000, Seat(DESK, SSH)),
        (1000, Seat(None, None)),
        (120, Seat(GREETER, None, falling_asleep=True)),
    ],
)
def test_nobody_else_may(uid, seat):
    with pytest.raises(RefusedError):
        session_to_draw_for(Requester(uid, 9), seat)


@pytest.mark.parametrize(
    ("caller", "service", "active", "place"),
    [
        (0, "sddm", GREETER, Place.GREETER),
        (0, "gdm-password", DESK, Place.LOCKER),
        (1000, "kde", DESK, Place.LOCKER),
        (0, "sudo", GREETER, Place.DESKTOP),
        (0, "polkit-1", DESK._replace(locked=True), Place.DESKTOP),
        (0, "sddm", POSING, Place.LOCKER),
        (0, "sddm", GREETER._replace(kind="user"), Place.LOCKER),
        (0, "sddm", None, Place.LOCKER),
        (1000, "sddm", GREETER, Place.LOCKER),
    ],
)
def test_only_a_display_manager_before_a_real_greeter_reaches_its_drawer(caller, service, active, place):
    requester = believed(Requester(caller, 9), Requester(0, 9, service))
    assert place_of(requester, Seat(active, None)) is place


def test_another_user_learns_nothing_of_the_session():
    with pytest.raises(RefusedError, match="Only the session"):
        session_to_draw_for(Requester(1001, 9), Seat(DESK, None))


def test_without_a_seat_nothing_is_a_greeter():
    assert place_of(Requester(0, 9, "sddm"), None) is Place.LOCKER
