"""Asks polkit whether a caller has given their password."""

from dbus_fast import Variant
from dbus_fast.aio import MessageBus

from gazekey.bus.calls import Remote

AUTHORITY = Remote(
    "org.freedesktop.PolicyKit1",
    "/org/freedesktop/PolicyKit1/Authority",
    "org.freedesktop.PolicyKit1.Authority",
)
ACTION = "org.gazekey.manage"
ALLOW_USER_INTERACTION = 1


async def is_authorized(bus: MessageBus, sender: str) -> bool:
    """Lasts as long as the user's prompt does. A bus name, unlike a pid, cannot be reused."""
    subject = ["system-bus-name", {"name": Variant("s", sender)}]
    ((authorized, _, _),) = await AUTHORITY.call(
        bus, "CheckAuthorization", "(sa{sv})sa{ss}us", subject, ACTION, {}, ALLOW_USER_INTERACTION, ""
    )
    return authorized is True
