"""Locks a session through logind. No NumPy: the watcher's display imports this."""

import asyncio
import contextlib

from dbus_fast import DBusError
from dbus_fast.aio import MessageBus

from gazekey.bus.logind import LOGIND_SECONDS, MANAGER, NAME, session_at

TRIES = 3  # chosen, as are these two, to give a locker 4.5 s
POLLS = 15  # of logind, after each try
POLL_SECONDS = 0.1


async def session_facts(bus: MessageBus, session: str) -> dict[str, object] | None:
    """None once the session has ended. Raises `DBusError` or `TimeoutError` if logind cannot say."""
    async with asyncio.timeout(LOGIND_SECONDS):
        try:
            (path,) = await MANAGER.call(bus, "GetSession", "s", session)
        except DBusError as error:
            if error.type == f"{NAME}.NoSuchSession":
                return None
            raise
        return await session_at(path).properties(bus)


async def request_lock(bus: MessageBus, session: str) -> None:
    """logind only tells the session's locker, and succeeds even with nobody listening."""
    with contextlib.suppress(DBusError, TimeoutError):
        async with asyncio.timeout(LOGIND_SECONDS):
            await MANAGER.call(bus, "LockSession", "s", session)


async def lock(bus: MessageBus, session: str) -> bool:
    """True once the session claims to be locked. Any of its user's programs can set that hint."""
    for _ in range(TRIES):
        await request_lock(bus, session)
        for _ in range(POLLS):
            with contextlib.suppress(DBusError, TimeoutError):
                facts = await session_facts(bus, session)
                if facts is None or facts["LockedHint"]:
                    return True
            await asyncio.sleep(POLL_SECONDS)
    return False
