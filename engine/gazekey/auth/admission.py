"""Who may ask for what: functions of the caller, the seat and the counters. Each guard raises."""

from dataclasses import dataclass
from typing import NamedTuple

from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Status
from gazekey.common.pam_names import SCREENS

ROOT = 0
CLOCK_SLACK_SECONDS = 300
DISPLAY_MANAGERS = ("gdm", "sddm", "lightdm", "greetd", "plasmalogin")  # how their PAM services begin


class Account(NamedTuple):
    name: str
    uid: int


class Requester(NamedTuple):
    """The process that wants the user authenticated."""

    uid: int
    pid: int
    service: str = ""
    tty: str = ""
    remote_host: str = ""


class Session(NamedTuple):
    id: str
    uid: int
    kind: str  # logind's class
    remote: bool
    locked: bool = False
    path: str = ""  # by which logind's signals name it


@dataclass(frozen=True)
class Seat:
    active: Session | None  # the one in front of the camera
    requesters: Session | None  # the one that the requester runs in
    users: tuple[Session, ...] = ()  # all of the target user's
    console: str = ""  # the active virtual terminal
    falling_asleep: bool = False
    runs_under: int | None = None  # for root in no session: the user among whose programs it runs


@dataclass(frozen=True)
class Counters:
    failures: int = 0
    password_at: float | None = None  # Unix time


@dataclass(frozen=True)
class Limits:
    max_failures: int = 5
    password_hours: int = 72


def believed(caller: Requester, claim: Requester) -> Requester:
    """Only root may speak for another process. Anybody may admit to being remote, or a locker."""
    service = claim.service if claim.service in SCREENS else ""
    return claim if caller.uid == ROOT else caller._replace(service=service, remote_host=claim.remote_host)


def require_self_or_root(uid: int, account: Account) -> None:
    if uid not in (ROOT, account.uid):
        raise RefusedError("Gaze works only for your own account.")


def require_presence(requester: Requester, account: Account, seat: Seat) -> None:
    require_self_or_root(requester.uid, account)
    session = seat.requesters
    if seat.falling_asleep:
        raise RefusedError("The machine is going to sleep.")
    if requester.remote_host or (session and session.remote):
        raise RefusedError("Gaze does not serve remote sessions.")
    if session and not (seat.active and session.id == seat.active.id):
        raise RefusedError("Gaze serves only the session that is on the screen.")
    if _is_login_screen(requester, seat):
        return
    if seat.active is None or seat.active.uid != account.uid:
        raise RefusedError(f"{account.name} is not the user at this screen.")
    # A root service asks for whoever reached it, from whichever account or machine.
    if requester.uid == ROOT and not session and seat.runs_under != account.uid:
        raise RefusedError("A system service is asking, and gazekey cannot tell for whom.")
    # A remote shell can reach into any local process of the user's, as by attaching to tmux.
    if any(each.remote for each in seat.users):
        raise RefusedError(f"{account.name} is also logged in remotely, and may be asking from there.")


def _is_login_screen(requester: Requester, seat: Seat) -> bool:
    at_greeter = seat.active is not None and seat.active.kind == "greeter"
    greeter = at_greeter and (seat.requesters is not None or requester.service.startswith(DISPLAY_MANAGERS))
    on_console = bool(seat.console) and requester.tty.removeprefix("/dev/") == seat.console
    return requester.uid == ROOT and (greeter or (requester.service == "login" and on_console))


def require_attempt_left(
    counters: Counters, limits: Limits, now: float, *, after_password: bool = False
) -> None:
    """A caller that has just checked the password needs no record of one, and may be unable to make it."""
    if counters.failures >= limits.max_failures:
        raise RefusedError(
            "Gaze failed too often. It is off until you log in by password.", Status.PASSWORD_DUE
        )
    if counters.password_at is None:
        raise RefusedError("Gaze is off until you log in by password.", Status.PASSWORD_DUE)
    if not (after_password or is_password_recent(counters, limits, now)):
        raise RefusedError(f"The password is due every {limits.password_hours} hours.", Status.PASSWORD_DUE)


def is_password_recent(counters: Counters, limits: Limits, now: float) -> bool:
    """A password from the future means that the clock was set back."""
    at = counters.password_at
    return at is not None and -CLOCK_SLACK_SECONDS <= now - at < limits.password_hours * 3600
