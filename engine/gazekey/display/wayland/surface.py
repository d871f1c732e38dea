"""An overlay layer where the compositor has them, and otherwise a full-screen window."""

import asyncio
import os
import time
from collections.abc import Callable

from gazekey.common.stimulus import DisplayKind
from gazekey.display.layout import paint, paint_verdict_alone
from gazekey.display.monitors import Monitor
from gazekey.display.picture import Canvas
from gazekey.display.scene import Mode, Scene
from gazekey.display.surface import Event, Presented
from gazekey.display.wayland import protocol
from gazekey.display.wayland.desktop import Desktop, Output
from gazekey.display.wayland.layers import Layers
from gazekey.display.wayland.wire import Proxy, Wire

LAYER_SHELL, KDE_OVERLAY = "zwlr_layer_shell_v1", "kde_lockscreen_overlay_v1"
NAMESPACE, VEIL_NAMESPACE = "gazekey", "gazekey-veil"  # for Hyprland's rules
APPLICATION = "org.gazekey.Drawer"
# Then the frame's time serves: sway 1.7's headless output offers wp_presentation, and never answers.
PRESENTATION_SECONDS = 0.15


class WaylandSurface:
    kind = DisplayKind.WAYLAND

    def __init__(self) -> None:
        self.on_event: Callable[[Event], None] = lambda _: None
        self._wire = Wire(os.environ["WAYLAND_DISPLAY"])
        self._desktop = Desktop(self._wire, lambda event: self.on_event(event))
        self._has_layers = LAYER_SHELL in self._desktop.offers
        self.above_lock = self._has_layers and KDE_OVERLAY in self._desktop.offers
        self._mapped: _Mapped | None = None

    def fileno(self) -> int:
        return self._wire.socket.fileno()

    def read(self) -> None:
        self._wire.read()

    def monitors(self) -> list[Monitor]:
        return [output.monitor for output in self._desktop.outputs.values() if output.monitor]

    def show(self, scene: Scene, monitor: Monitor, presented: Presented | None) -> None:
        if scene.mode is Mode.VEIL and not self._has_layers:  # a window would take the focus
            self.hide()
            return
        output = next(each for each in self._desktop.outputs.values() if each.monitor == monitor)
        mode = scene.mode if self._has_layers else Mode.COVER
        if not (self._mapped and self._mapped.mode is mode and self._mapped.output is output):
            self.hide()
            self._mapped = _Mapped(self._desktop, output, mode, lambda: self.on_event(Event.ESCAPE))
        self._mapped.show(scene, presented)
        self._wire.flush()

    def hide(self) -> None:
        if self._mapped:
            self._mapped.destroy()
            self._mapped = None
            self._wire.flush()

    def close(self) -> None:
        self._wire.socket.close()


class _Mapped:
    """A surface on one monitor. It draws once the compositor has given it a size."""

    def __init__(self, desktop: Desktop, output: Output, mode: Mode, closed: Callable[[], None]) -> None:
        self.output, self.mode = output, mode
        self._desktop, self._offers = desktop, desktop.offers
        self._layers = Layers(self._offers, takes_clicks=mode is Mode.COVER)
        self._canvas: Canvas | None = None
        self._scene = Scene()
        self._presented: Presented | None = None
        self._roles = self._as_layer(closed) if LAYER_SHELL in self._offers else self._as_window(closed)
        self._layers.surface.send("commit")

    def show(self, scene: Scene, presented: Presented | None) -> None:
        self._scene, self._presented = scene, presented
        if not self._canvas:
            return
        picture = (paint if self.mode is scene.mode else paint_verdict_alone)(scene, self._canvas)
        if presented:
            self._ask_when(presented)
        self._layers.commit(picture, self._canvas, whole=bool(presented))

    def destroy(self) -> None:
        for role in self._roles:
            role.destroy()
        self._layers.destroy()

    def _as_layer(self, closed: Callable[[], None]) -> list[Proxy]:
        surface, name = self._layers.surface, VEIL_NAMESPACE if self.mode is Mode.VEIL else NAMESPACE
        layer = self._offers[LAYER_SHELL].create(
            "zwlr_layer_surface_v1",
            "get_layer_surface",
            surface,
            self.output.proxy,
            protocol.OVERLAY_LAYER,
            name,
        )
        layer.send("set_anchor", protocol.EVERY_EDGE)
        layer.send("set_exclusive_zone", protocol.OVER_PANELS)
        layer.send("set_keyboard_interactivity", self.mode is Mode.COVER)
        if KDE_OVERLAY in self._offers and self.mode is not Mode.VEIL:
            self._offers[KDE_OVERLAY].send("allow", surface)  # after the role, and before the first buffer
        layer.handlers = {"configure": lambda *sized: self._configure(layer, *sized), "closed": closed}
        return [layer]

    def _as_window(self, closed: Callable[[], None]) -> list[Proxy]:
        frame = self._offers["xdg_wm_base"].create("xdg_surface", "get_xdg_surface", self._layers.surface)
        window = frame.create("xdg_toplevel", "get_toplevel")
        window.send("set_title", "gazekey")
        window.send("set_app_id", APPLICATION)
        window.send("set_fullscreen", self.output.proxy)
        size = {"width": 0, "height": 0}
        window.handlers["configure"] = lambda width, height: size.update(width=width, height=height)
        window.handlers["close"] = closed
        frame.handlers["configure"] = lambda serial: self._configure(frame, serial, **size)
        return [window, frame]

    def _configure(self, role: Proxy, serial: int, width: int, height: int) -> None:
        """The monitor's pixels over the size given are its scale, a fractional one too."""
        role.send("ack_configure", serial)
        if not (width and height):
            width, height = self.output.pixels
        self._canvas = Canvas(width, height, max(max(self.output.pixels) / max(width, height), 1))
        self.show(self._scene, self._presented)

    def _ask_when(self, presented: Presented) -> None:
        surface, clock = self._layers.surface, self._desktop.clock

        def convert(high: int, low: int, nanoseconds: int) -> None:
            offset = 0 if clock == time.CLOCK_MONOTONIC else time.monotonic() - time.clock_gettime(clock)
            presented((high << 32 | low) + nanoseconds / 1e9 + offset)

        def drawn() -> None:
            patience = PRESENTATION_SECONDS if presentation else 0
            asyncio.get_running_loop().call_later(patience, presented, time.monotonic())

        if presentation := self._offers.get("wp_presentation"):
            feedback = presentation.create("wp_presentation_feedback", "feedback", surface)
            feedback.handlers["presented"] = convert
        surface.create("wl_callback", "frame").handlers["done"] = drawn
