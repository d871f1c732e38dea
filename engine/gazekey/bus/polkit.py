"""Asks polkit whether a caller has given their password."""

import asyncio
import contextlib
import secrets

from dbus_fast import DBusError, Variant
from dbus_fast.aio import MessageBus

from gazekey.bus.calls import Remote

AUTHORITY = Remote(
    "org.freedesktop.PolicyKit1",
    "/org/freedesktop/PolicyKit1/Authority",
    "org.freedesktop.PolicyKit1.Authority",
)
MANAGE, EXCUSE, PRACTISE = "org.gazekey.manage", "org.gazekey.excuse", "org.gazekey.practice"
ALLOW_USER_INTERACTION = 1


async def is_authorized(bus: MessageBus, sender: str, action: str) -> bool:
    """Lasts as long as the user's prompt does. A bus name, unlike a pid, cannot be reused."""
    subject, ticket = ["system-bus-name", {"name": Variant("s", sender)}], secrets.token_hex(8)
    try:
        ((authorized, _, _),) = await AUTHORITY.call(
            bus, "CheckAuthorization", "(sa{sv})sa{ss}us", subject, action, {}, ALLOW_USER_INTERACTION, ticket
        )
    except asyncio.CancelledError:
        with contextlib.suppress(DBusError, OSError, EOFError):  # closes the prompt
            async with asyncio.timeout(1):
                await AUTHORITY.call(bus, "CancelCheckAuthorization", "s", ticket)
        raise
    return authorized is True
