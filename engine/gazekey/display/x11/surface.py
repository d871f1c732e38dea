"""The X server's monitors, keyboard and events."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from Xlib import X, error
from Xlib.display import Display
from Xlib.ext import ge, randr

from gazekey.common.errors import GazekeyError
from gazekey.common.stimulus import DisplayKind
from gazekey.display.layout import paint
from gazekey.display.monitors import Monitor
from gazekey.display.picture import Box, Canvas
from gazekey.display.scene import Mode, Scene
from gazekey.display.surface import KEYSYMS, Event, Presented
from gazekey.display.x11.overlay import Overlay
from gazekey.display.x11.present import Present

GRAB_AGAIN_SECONDS = 0.1  # a menu or a shortcut may hold the keyboard for a moment
DEPTH = 24


class X11Surface:
    kind = DisplayKind.X11
    above_lock = False  # an X11 locker keeps the keyboard, and raises itself

    def __init__(self) -> None:
        self.on_event: Callable[[Event], None] = lambda _: None
        try:
            self._display = Display()
        except (error.DisplayError, error.ConnectionClosedError, OSError) as cause:
            raise GazekeyError(f"Cannot reach the X server: {cause}") from cause
        self._root = self._display.screen().root
        if (depth := self._display.screen().root_depth) != DEPTH:
            raise GazekeyError(f"The window needs an X screen of {DEPTH} bits, and this one has {depth}.")
        self._present = Present(self._display)
        self._overlay: Overlay | None = None
        self._grabbing: asyncio.TimerHandle | None = None
        self._serial = self._released_at = 0
        self._awaited: dict[int, Presented] = {}
        self._root.xrandr_select_input(randr.RRScreenChangeNotifyMask)
        self._places = self._read_monitors()

    def fileno(self) -> int:
        return int(self._display.fileno())

    def read(self) -> None:
        with _connected():
            while self._display.pending_events():
                self._handle(self._display.next_event())

    def monitors(self) -> list[Monitor]:
        return list(self._places)

    def show(self, scene: Scene, monitor: Monitor, presented: Presented | None) -> None:
        place = self._places[monitor]
        with _connected():
            if scene.mode is Mode.VEIL and not self._is_composited():  # it would be opaque
                self.hide()
                self.read()
                return
            overlay, replaced = self._overlay, None
            if not (overlay and (overlay.place, overlay.mode) == (place, scene.mode)):
                overlay, replaced = Overlay(self._display, self._present, place, scene.mode), overlay
            is_new, self._overlay = overlay is not self._overlay, overlay
            if replaced:
                replaced.destroy()
            self._serial += 1
            if presented:
                self._awaited[self._serial] = presented
            overlay.draw(paint(scene, Canvas(place.width, place.height)), self._serial, whole=bool(presented))
            if is_new and scene.mode is Mode.COVER:
                self._grab()
            self._settle()

    def hide(self) -> None:
        if self._overlay:
            with _connected():
                self._overlay.destroy()
                self._overlay = None
                self._awaited.clear()
                self._settle()

    def close(self) -> None:
        self._overlay = None
        with contextlib.suppress(error.ConnectionClosedError):
            self._display.close()

    def _settle(self) -> None:
        """python-xlib sends everything only for a reply, and meanwhile queues events unannounced."""
        self._display.sync()
        self.read()

    def _grab(self) -> None:
        if self._grabbing:
            self._grabbing.cancel()
        if not (self._overlay and self._overlay.mode is Mode.COVER):
            return
        with contextlib.suppress(GazekeyError), _connected():  # the next `read` reports it
            if self._overlay.window.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime):
                self._grabbing = asyncio.get_running_loop().call_later(GRAB_AGAIN_SECONDS, self._grab)
            self.read()

    def _handle(self, event: Any) -> None:
        if event.type == X.KeyRelease:
            self._released_at = event.time
        elif event.type == X.KeyPress and event.time != self._released_at:  # else the key is only held
            self.on_event(KEYSYMS.get(self._display.keycode_to_keysym(event.detail, 0), Event.OTHER_KEY))
        elif event.type == X.ButtonPress and event.detail <= X.Button3:  # the others are the wheel
            self.on_event(Event.CLICK)
        elif event.type == X.Expose and self._overlay:
            self._overlay.repair(Box(event.x, event.y, event.width, event.height))
        elif event.type == X.MappingNotify:
            self._display.refresh_keyboard_mapping(event)
        elif event.type == ge.GenericEventCode:
            if (done := self._present.completed(event)) and (presented := self._awaited.pop(done[0], None)):
                presented(done[1])
        elif event.type == self._display.extension_event.ScreenChangeNotify:
            before, self._places = self._places, self._read_monitors()
            if list(before.items()) != list(self._places.items()):
                self.on_event(Event.MONITORS_CHANGED)

    def _read_monitors(self) -> dict[Monitor, Box]:
        places = {}
        for each in sorted(self._root.xrandr_get_monitors().monitors, key=lambda each: not each.primary):
            place = Box(each.x, each.y, each.width_in_pixels, each.height_in_pixels)
            # The millimetres of a monitor on its side are not turned with it.
            size = sorted((each.width_in_millimeters, each.height_in_millimeters))
            width, height = reversed(size) if place.width >= place.height else size
            places[Monitor(self._display.get_atom_name(each.name), width, height)] = place
        return places

    def _is_composited(self) -> bool:
        manager = self._display.get_atom(f"_NET_WM_CM_S{self._display.get_default_screen()}")
        return bool(self._display.get_selection_owner(manager) != X.NONE)


@contextlib.contextmanager
def _connected() -> Iterator[None]:
    try:
        yield
    except error.ConnectionClosedError as cause:
        raise GazekeyError("The X server has gone.") from cause
