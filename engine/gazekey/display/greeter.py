"""Ties the drawer to a login screen. A display manager's hook starts it before the greeter, often as root."""

import asyncio
import contextlib
import os
import pwd
from collections.abc import AsyncIterator
from pathlib import Path
from typing import NamedTuple

from dbus_fast import DBusError
from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusFastError

from gazekey.auth.admission import Session
from gazekey.auth.screens import is_greeter
from gazekey.bus.connection import Connection
from gazekey.bus.logind import SEAT, session_at
from gazekey.common.errors import GazekeyError

START_SECONDS = 30  # for the greeter to come; with an automatic login, none does
START_POLL_SECONDS = 0.2
END_POLL_SECONDS = 1


class Greeter(NamedTuple):
    session: str  # logind's object
    uid: int


async def wait_for_greeter(address: str) -> Greeter:
    try:
        async with asyncio.timeout(START_SECONDS), _bus(address) as bus:
            while not (greeter := await _active_greeter(bus)):
                await asyncio.sleep(START_POLL_SECONDS)
            return greeter
    except TimeoutError:
        raise GazekeyError(f"No login screen came within {START_SECONDS} s.") from None


async def wait_for_compositor() -> None:
    """A hook that starts the compositor cannot know the name of its socket."""
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return
    folder = Path(os.environ.get("XDG_RUNTIME_DIR", f"/run/user/{os.getuid()}"))
    for _ in range(round(START_SECONDS / START_POLL_SECONDS)):
        if sockets := sorted(filter(Path.is_socket, folder.glob("wayland-*"))):
            os.environ["WAYLAND_DISPLAY"] = str(sockets[0])
            return
        await asyncio.sleep(START_POLL_SECONDS)


def become(greeter: Greeter) -> None:
    """For good. Root is needed only to open the X server."""
    if os.geteuid() == 0 and greeter.uid != 0:
        account = pwd.getpwuid(greeter.uid)
        os.setgroups([])
        os.setresgid(account.pw_gid, account.pw_gid, account.pw_gid)
        os.setresuid(greeter.uid, greeter.uid, greeter.uid)
        os.environ["HOME"] = account.pw_dir


async def wait_for_login(address: str, greeter: Greeter) -> None:
    """The X server goes on into the user's session, which is none of the drawer's business.

    It asks logind, and not the engine, so that it leaves also while the engine is down.
    """
    async with _bus(address) as bus:
        with contextlib.suppress(DBusError):
            while (await session_at(greeter.session).properties(bus)).get("State") != "closing":
                await asyncio.sleep(END_POLL_SECONDS)


async def _active_greeter(bus: MessageBus) -> Greeter | None:
    with contextlib.suppress(DBusError):  # the session has just gone
        name, path = await SEAT.get(bus, "ActiveSession")
        if not name:
            return None
        facts = await session_at(path).properties(bus)
        session = Session(facts["Id"], facts["User"][0], facts["Class"], facts["Remote"])
        if is_greeter(session) and facts.get("State") != "closing":
            return Greeter(path, session.uid)
    return None


@contextlib.asynccontextmanager
async def _bus(address: str) -> AsyncIterator[MessageBus]:
    try:
        bus = await Connection(address).connect()
        try:
            yield bus
        finally:
            bus.disconnect()
    except (DBusFastError, OSError, EOFError) as error:
        raise GazekeyError(f"Cannot ask logind about the login screen: {error}") from error
