"""What logind knows of the camera's seat."""

import asyncio
import contextlib
from pathlib import Path

from dbus_fast import DBusError, ErrorType
from dbus_fast.aio import MessageBus

from gazekey.auth.admission import ROOT, Requester, Seat, Session
from gazekey.bus.calls import Remote

NAME = "org.freedesktop.login1"

# Never ask for all its properties: some search the boot partitions, and fail where /boot is on RAID.
MANAGER = Remote(NAME, "/org/freedesktop/login1", f"{NAME}.Manager")
SEAT = Remote(NAME, "/org/freedesktop/login1/seat/seat0", f"{NAME}.Seat")
LOGIND_SECONDS = 2
ACTIVE_CONSOLE = Path("/sys/class/tty/tty0/active")


def session_at(path: str) -> Remote:
    return Remote(NAME, path, f"{NAME}.Session")


async def read_seat(bus: MessageBus, requester: Requester, uid: int | None) -> Seat:
    """For that user, or else whoever is at the screen. Raises `DBusError` if logind cannot say."""
    active_id, active_path = (await SEAT.properties(bus))["ActiveSession"]
    (listed,) = await MANAGER.call(bus, "ListSessions")
    session = await _session_of(bus, requester.pid)
    active = await _read_session(bus, active_path) if active_id else None
    uid = active.uid if uid is None and active else uid
    return Seat(
        active=active,
        requesters=session,
        users=await _remaining(bus, [path for _, owner, _, _, path in listed if owner == uid]),
        console=ACTIVE_CONSOLE.read_text().strip() if ACTIVE_CONSOLE.exists() else "",
        falling_asleep=await MANAGER.get(bus, "PreparingForSleep"),
        runs_under=await _user_of(bus, requester.pid) if requester.uid == ROOT and not session else None,
    )


async def is_lid_closed(bus: MessageBus) -> bool:
    with contextlib.suppress(DBusError, TimeoutError):
        async with asyncio.timeout(LOGIND_SECONDS):
            return bool(await MANAGER.get(bus, "LidClosed"))
    return False


async def _session_of(bus: MessageBus, pid: int) -> Session | None:
    try:
        (path,) = await MANAGER.call(bus, "GetSessionByPID", "u", pid)
    except DBusError as error:
        if error.type == f"{NAME}.NoSessionForPID":
            return None
        raise
    session = await _read_session(bus, path)
    # Since systemd 256 the user's service manager is a session too, but it says nothing of who is asking.
    return None if session.kind.startswith("manager") else session


async def _user_of(bus: MessageBus, pid: int) -> int | None:
    """A desktop's terminal is in no session, but under its user's service manager."""
    try:
        (path,) = await MANAGER.call(bus, "GetUserByPID", "u", pid)
    except DBusError as error:
        if error.type == f"{NAME}.NoUserForPID":
            return None
        raise
    return int(await Remote(NAME, path, f"{NAME}.User").get(bus, "UID"))


async def _remaining(bus: MessageBus, paths: list[str]) -> tuple[Session, ...]:
    """A session, such as a cron job's, can end between the listing and the reading."""
    sessions = []
    for path in paths:
        try:
            sessions.append(await _read_session(bus, path))
        except DBusError as error:
            if error.type != ErrorType.UNKNOWN_OBJECT.value:
                raise
    return tuple(sessions)


async def _read_session(bus: MessageBus, path: str) -> Session:
    facts = await session_at(path).properties(bus)
    return Session(facts["Id"], facts["User"][0], facts["Class"], facts["Remote"], facts["LockedHint"], path)
