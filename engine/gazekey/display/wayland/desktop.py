"""What a Wayland compositor offers: its interfaces, monitors and seats."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from gazekey.common.errors import GazekeyError
from gazekey.display.monitors import Monitor
from gazekey.display.surface import Event
from gazekey.display.wayland import protocol
from gazekey.display.wayland.seat import Seat
from gazekey.display.wayland.wire import Proxy, Wire

NEEDED = ("wl_compositor", "wl_subcompositor", "wl_shm", "wp_viewporter", "xdg_wm_base")
KDE_POWER = "org_kde_kwin_dpms_manager"
OPTIONAL = ("wp_presentation", "zwlr_layer_shell_v1", "kde_lockscreen_overlay_v1", KDE_POWER)
NAMED_OUTPUTS = 4  # the version of wl_output that gives names


@dataclass
class Output:
    proxy: Proxy
    name: str
    millimetres: tuple[int, int] = (0, 0)
    pixels: tuple[int, int] = (0, 0)
    monitor: Monitor | None = None  # once it is described in full

    def describe(self, x: int, y: int, width: int, height: int, *rest: int) -> None:
        is_on_its_side = rest[-1] % 2
        self.millimetres = (height, width) if is_on_its_side else (width, height)

    def set_mode(self, flags: int, width: int, height: int) -> None:
        if flags & protocol.CURRENT_MODE:
            self.pixels = width, height

    def rename(self, name: str) -> None:
        self.name = name


class Desktop:
    def __init__(self, wire: Wire, tell: Callable[[Event], None]) -> None:
        self.offers: dict[str, Proxy] = {}
        self.outputs: dict[int, Output] = {}
        self.clock = time.CLOCK_MONOTONIC  # of wp_presentation's times
        self._tell = tell
        self._registry = wire.display.create("wl_registry", "get_registry")
        self._registry.handlers = {"global": self._add, "global_remove": self._remove}
        wire.roundtrip()  # for the list
        wire.roundtrip()  # for what each says of itself
        if missing := [name for name in NEEDED if name not in self.offers]:
            raise GazekeyError(f"The Wayland compositor lacks {', '.join(missing)}.")

    def _add(self, number: int, interface: str, version: int) -> None:
        if interface not in (*NEEDED, *OPTIONAL, "wl_output", "wl_seat"):
            return
        wanted = min(version, NAMED_OUTPUTS) if interface == "wl_output" else 1
        proxy = self.offers[interface] = self._registry.create(interface, "bind", number, interface, wanted)
        if interface == "wl_output":
            output = self.outputs[number] = Output(proxy, f"output-{number}")
            proxy.handlers = {"geometry": output.describe, "mode": output.set_mode, "name": output.rename}
            proxy.handlers["done"] = lambda: self._settle(output)
        elif interface == "wl_seat":
            proxy.handlers["capabilities"] = Seat(proxy, self._tell).listen
        elif interface == "xdg_wm_base":
            proxy.handlers["ping"] = lambda serial: proxy.send("pong", serial)
        elif interface == "wp_presentation":
            proxy.handlers["clock_id"] = lambda clock: setattr(self, "clock", clock)

    def _remove(self, number: int) -> None:
        if self.outputs.pop(number, None):
            self._tell(Event.MONITORS_CHANGED)

    def _settle(self, output: Output) -> None:
        if not output.monitor and KDE_POWER in self.offers:
            power = self.offers[KDE_POWER].create("org_kde_kwin_dpms", "get", output.proxy)
            power.handlers["mode"] = self._power_changed
        if (monitor := Monitor(output.name, *output.millimetres)) != output.monitor:
            output.monitor = monitor
            self._tell(Event.MONITORS_CHANGED)

    def _power_changed(self, mode: int) -> None:
        """Plasma's locker keeps every key, but it answers Escape by turning the monitors off."""
        if mode != protocol.POWER_ON:
            self._tell(Event.ESCAPE)
