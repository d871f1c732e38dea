"""A Wayland seat's keyboard, pointer and touch screen, as the window's events."""

from collections.abc import Callable

from gazekey.display.surface import Event
from gazekey.display.wayland.keymap import TEXT_FORMAT, read_keys
from gazekey.display.wayland.protocol import DEVICES
from gazekey.display.wayland.wire import Proxy


class Seat:
    def __init__(self, seat: Proxy, tell: Callable[[Event], None]) -> None:
        self._seat, self._tell = seat, tell
        self._devices: dict[str, Proxy] = {}
        self._keys: dict[int, Event] = {}

    def listen(self, capabilities: int) -> None:
        """To the devices that are there now."""
        for capability, name in DEVICES.items():
            if capabilities & capability and name not in self._devices:
                device = self._devices[name] = self._seat.create(f"wl_{name}", f"get_{name}")
                if name == "keyboard":
                    device.handlers = {"keymap": self._map_keys, "key": self._press}
                elif name == "pointer":
                    device.handlers = {"enter": self._hide_cursor, "button": self._click}
                else:
                    device.handlers = {"down": lambda: self._tell(Event.CLICK)}
            elif not capabilities & capability and name in self._devices:
                self._devices.pop(name).handlers = {}

    def _map_keys(self, form: int, descriptor: int, size: int) -> None:
        self._keys = read_keys(descriptor, size) if form == TEXT_FORMAT else {}

    def _press(self, serial: int, time: int, key: int, is_down: int) -> None:
        if is_down:
            self._tell(self._keys.get(key, Event.OTHER_KEY))

    def _click(self, serial: int, time: int, button: int, is_down: int) -> None:
        if is_down:
            self._tell(Event.CLICK)

    def _hide_cursor(self, serial: int) -> None:
        self._devices["pointer"].send("set_cursor", serial, None, 0, 0)
