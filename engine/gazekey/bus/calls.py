"""Method calls, and the bus daemon's own methods."""

from typing import Any, NamedTuple

from dbus_fast import DBusError, Message, MessageType
from dbus_fast.aio import MessageBus

PROPERTIES = "org.freedesktop.DBus.Properties"


class Remote(NamedTuple):
    name: str
    path: str
    interface: str

    async def call(self, bus: MessageBus, member: str, signature: str = "", *body: Any) -> list[Any]:
        reply = await bus.call(
            Message(self.name, self.path, self.interface, member, signature=signature, body=list(body))
        )
        if reply.message_type is MessageType.ERROR:
            raise DBusError(reply.error_name or "", str(reply.body[0]) if reply.body else "")
        # The library matches replies by serial number alone, which a third party can guess.
        if (self.name.startswith(":") or self is DAEMON) and reply.sender != self.name:
            raise DBusError("org.gazekey.Error.Forged", f"{reply.sender} answered for {self.name}")
        return reply.body

    async def get(self, bus: MessageBus, name: str) -> Any:
        (variant,) = await self._replace(interface=PROPERTIES).call(bus, "Get", "ss", self.interface, name)
        return variant.value

    async def properties(self, bus: MessageBus) -> dict[str, Any]:
        (values,) = await self._replace(interface=PROPERTIES).call(bus, "GetAll", "s", self.interface)
        return {name: variant.value for name, variant in values.items()}


DAEMON = Remote("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
