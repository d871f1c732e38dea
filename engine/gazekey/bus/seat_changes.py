"""Hears from logind when a session is locked, unlocked or switched, and when the machine goes to sleep."""

from collections.abc import Callable
from enum import Enum, auto

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from gazekey.bus.calls import DAEMON, PROPERTIES
from gazekey.bus.logind import MANAGER, NAME

RULES = (
    f"type='signal',sender='{NAME}',interface='{PROPERTIES}',arg0='{NAME}.Session'",
    f"type='signal',sender='{NAME}',interface='{MANAGER.interface}',member='PrepareForSleep'",
)


class Change(Enum):
    LOCKED = auto()
    UNLOCKED = auto()
    LEFT_SCREEN = auto()
    SLEEP = auto()


async def follow_seat(bus: MessageBus, changed: Callable[[Change, str], None]) -> None:
    """`changed` also gets the object path: a session's, or for sleep the manager's."""

    def receive(message: Message) -> None:
        # Anybody can address a signal to us. One without an address has passed a rule, so it is logind's.
        if message.message_type is MessageType.SIGNAL and not message.destination:
            for change in _changes(message):
                changed(change, message.path or "")

    bus.add_message_handler(receive)
    for rule in RULES:
        await DAEMON.call(bus, "AddMatch", "s", rule)


def _changes(signal: Message) -> list[Change]:
    match signal.member, signal.body:
        case "PrepareForSleep", [True]:
            return [Change.SLEEP]
        case "PropertiesChanged", [_, dict(values), _]:
            changes = [Change.LEFT_SCREEN] if "Active" in values and not values["Active"].value else []
            if "LockedHint" in values:
                changes.append(Change.LOCKED if values["LockedHint"].value else Change.UNLOCKED)
            return changes
    return []
