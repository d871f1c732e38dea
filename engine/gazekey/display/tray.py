"""The watch's state as a tray icon with a menu: StatusNotifierItem and dbusmenu, on the session bus."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from gazekey.bus.calls import DAEMON, PROPERTIES, Remote
from gazekey.common.watch_state import State

HOST = Remote("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher", "org.kde.StatusNotifierWatcher")
ITEM_PATH, ITEM = "/StatusNotifierItem", "org.kde.StatusNotifierItem"
MENU_PATH, MENU = "/MenuBar", "com.canonical.dbusmenu"
HOST_CHANGES = f"type='signal',sender='{DAEMON.name}',member='NameOwnerChanged',arg0='{HOST.name}'"
ICON_PIXELS = 32
GREEN, GREY, AMBER = (52, 199, 89), (142, 142, 147), (255, 159, 10)
LOOKS = {
    State.WATCHING: ("Watching", GREEN),
    State.PAUSED: ("Paused: nothing is checked", GREY),
    State.WARNING: ("Nobody is seen", AMBER),
    State.CHALLENGE: ("Is it still you?", AMBER),
    State.PASSWORD: ("Give your password", AMBER),
    State.LOCK: ("Locking", AMBER),
    State.LOCKED: ("Locked", GREY),
    State.NOT_LOCKED: ("The session did not lock", AMBER),
}


class Tray:
    """`choices` are the menu's lines under the state, with what a click on each does."""

    def __init__(self, bus: MessageBus, choices: Mapping[str, Callable[[], None]]) -> None:
        self._bus, self._choices = bus, choices
        self._state, self._revision = State.WATCHING, 1

    async def start(self) -> None:
        """A panel that starts later, or again, is told then."""
        self._bus.add_message_handler(self._receive)
        await DAEMON.call(self._bus, "AddMatch", "s", HOST_CHANGES)
        self._register()

    def show(self, state: State) -> None:
        if state is not self._state and self._bus.connected:
            self._state, self._revision = state, self._revision + 1
            for name in ("NewIcon", "NewTitle", "NewToolTip"):
                self._bus.send(Message.new_signal(ITEM_PATH, ITEM, name))
            self._bus.send(Message.new_signal(MENU_PATH, MENU, "LayoutUpdated", "ui", [self._revision, 0]))

    def _register(self) -> None:
        self._bus.send(
            Message(*HOST, "RegisterStatusNotifierItem", signature="s", body=[self._bus.unique_name])
        )

    def _receive(self, message: Message) -> Message | None:
        if message.sender == DAEMON.name and message.member == "NameOwnerChanged" and message.body[2]:
            self._register()
        if message.message_type is not MessageType.METHOD_CALL or message.path not in (ITEM_PATH, MENU_PATH):
            return None
        answer = self._answer(message)
        return None if answer is None else Message.new_method_return(message, *answer)

    def _answer(self, call: Message) -> tuple[str, list[Any]] | None:
        properties = self._item() if call.path == ITEM_PATH else {"Version": Variant("u", 3)}
        match call.interface == PROPERTIES, call.member, call.body:
            case True, "GetAll", _:
                return "a{sv}", [properties]
            case True, "Get", [_, str(name)] if name in properties:
                return "v", [properties[name]]
            case False, "GetLayout", [int(parent), *_] if parent in (lines := self._lines()):
                children = [Variant("(ia{sv}av)", [number, lines[number], []]) for number in lines if number]
                return "u(ia{sv}av)", [self._revision, [parent, lines[parent], [] if parent else children]]
            case False, "GetGroupProperties", [list(numbers), _]:
                wanted = [[*line] for line in self._lines().items() if not numbers or line[0] in numbers]
                return "a(ia{sv})", [wanted]
            case False, "AboutToShow", _:
                return "b", [False]
            case False, "Event", [int(number), str(event), *_]:
                if event == "clicked" and (choice := dict(enumerate(self._choices.values(), 2)).get(number)):
                    choice()
                return "", []
        return None

    def _item(self) -> dict[str, Variant]:
        words, colour = LOOKS[self._state]
        icon = [[ICON_PIXELS, ICON_PIXELS, _eye(colour, is_open=colour != GREY)]]
        return {
            "Category": Variant("s", "SystemServices"),
            "Id": Variant("s", "gazekey"),
            "Title": Variant("s", f"gazekey: {words}"),
            "Status": Variant("s", "Active"),
            "IconName": Variant("s", ""),
            "IconPixmap": Variant("a(iiay)", icon),
            "ToolTip": Variant("(sa(iiay)ss)", ["", [], "gazekey", words]),
            "ItemIsMenu": Variant("b", True),
            "Menu": Variant("o", MENU_PATH),
        }

    def _lines(self) -> dict[int, dict[str, Variant]]:
        return {
            0: {"children-display": Variant("s", "submenu")},
            1: {"label": Variant("s", LOOKS[self._state][0]), "enabled": Variant("b", False)},
            **{number: {"label": Variant("s", label)} for number, label in enumerate(self._choices, 2)},
        }


def _eye(colour: tuple[int, int, int], *, is_open: bool) -> bytes:
    """ARGB. Only an open one has a pupil, so that the state does not rest on colour alone."""

    def pixel(x: float, y: float) -> bytes:
        lid = 10 * (1 - (x / 15.5) ** 2) - abs(y)
        cover = max(min(lid, 3 - lid) if abs(x) < 15.5 else 0, 5.5 - math.hypot(x, y) if is_open else 0)
        return bytes([round(255 * min(max(cover, 0), 1)), *colour])

    places = [each + 0.5 - ICON_PIXELS / 2 for each in range(ICON_PIXELS)]
    return b"".join(pixel(x, y) for y in places for x in places)
