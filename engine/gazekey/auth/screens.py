"""Who may draw on a lock or login screen, and for whom: functions of the caller and the seat."""

from enum import Enum, auto

from gazekey.auth.admission import (
    DISPLAY_MANAGERS,
    ROOT,
    Account,
    Requester,
    Seat,
    Session,
    require_presence,
)
from gazekey.common.errors import RefusedError
from gazekey.common.pam_names import SCREENS

# From systemd's "Users, Groups, UIDs and GIDs": system accounts, greeters' dynamic ones, and services'.
NOT_PEOPLE = (range(1000), range(60578, 60706), range(61184, 65520))


class Place(Enum):
    """Where a request comes from."""

    DESKTOP = auto()
    LOCKER = auto()
    GREETER = auto()


def is_greeter(session: Session) -> bool:
    """A user can give a session of their own any class, through the environment that pam_systemd reads."""
    return session.kind == "greeter" and any(session.uid in uids for uids in NOT_PEOPLE)


def place_of(requester: Requester, seat: Seat | None) -> Place:
    """sudo, su and polkit have their own names, so nothing that grants root can claim a screen's."""
    at_greeter = seat is not None and seat.active is not None and is_greeter(seat.active)
    if at_greeter and requester.uid == ROOT and requester.service.startswith(DISPLAY_MANAGERS):
        return Place.GREETER
    return Place.LOCKER if requester.service in SCREENS else Place.DESKTOP


def session_to_draw_for(caller: Requester, seat: Seat) -> Session:
    """The one on the screen, if the caller is its owner or root."""
    active = seat.active
    if active is None or caller.uid not in (ROOT, active.uid):
        raise RefusedError("Only the session that is on the screen can show the dot.")
    # A display manager's hook runs as root, in no session.
    if not (is_greeter(active) and caller.uid == ROOT and seat.requesters is None):
        require_presence(caller, Account("The user", active.uid), seat)
    return active
