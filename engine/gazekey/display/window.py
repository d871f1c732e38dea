"""The full-screen window: it keeps the scene, and has a surface show each change at once."""

import asyncio
import contextlib
import math
import os
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from functools import partial
from typing import Any

from gazekey.common.errors import BadInputError, GazekeyError
from gazekey.common.stimulus import NO_VEIL, Area, Dot, Guide, Progress, Smile, Stimulus, Tint, Veil
from gazekey.common.text import printable
from gazekey.display.monitors import USUAL_MM, Monitor, cameras_monitor
from gazekey.display.scene import Mode, Scene, Verdict
from gazekey.display.surface import Event, Presented, Surface
from gazekey.display.watchdog import Watchdog

YES_SECONDS = 1  # for a yes of a few words
FEW_WORDS = 3
READING_SECONDS, SECONDS_A_WORD, LONGEST_READING_SECONDS = 3, 0.25, 10
HANG_SECONDS, BANNER_HANG_SECONDS = 4, 120  # far longer than a busy machine keeps a process waiting
VEIL_SECONDS = 60  # in case the engine hangs with one up


class Window:
    """Idle, it has no surface on the screen and no timer."""

    def __init__(self, surface: Surface, monitor_name: str | None, fail: Callable[[Exception], None]) -> None:
        self.caption = ""
        self.kind, self.above_lock = surface.kind, surface.above_lock
        self.screens_changed = asyncio.Event()
        self.on_cancel: Callable[[], None] | None = None
        self.scene = Scene()
        self._surface, self._monitor_name, self._fail = surface, monitor_name, fail
        self._monitor = cameras_monitor(surface.monitors(), monitor_name)
        self._watchdog = Watchdog()
        self._key: asyncio.Future[bool] | None = None
        self._timers: dict[str, asyncio.Handle] = {}
        self._unpresented: list[Presented] = []
        surface.on_event = self._handle

    @property
    def area(self) -> Area:
        return (self._monitor or Monitor("", *USUAL_MM)).area

    def open(self, title: str, *, awaits_key: bool) -> None:
        """Begins a request. A verdict stays, so an enrolment's can be read while its trial asks."""
        self._cover(title=printable(title), awaits_key=awaits_key, may_cancel=True)

    def draw(self, stimulus: Stimulus) -> None:
        """What it cannot place on the screen is brought within range."""
        match stimulus:
            case Dot(x, y):
                self._cover(dot=Dot(_within(x, -1), _within(y, -1)), preview=b"", notice="", verdict=None)
            case Tint():
                self._cover(tint=stimulus)
            case Guide(x, y, share):
                self._cover(guide=Guide(_within(x, -1), _within(y, -1), _within(share)))
            case Smile(share):
                self._cover(smile=_within(share) if share >= 0 else None)
            case Progress(share):
                self._cover(progress=_within(share))
            case _:
                self._cover(hint=stimulus)

    def preview(self, jpeg: bytes, advice: str) -> None:
        self._cover(preview=bytes(jpeg), advice=advice, dot=None if jpeg else self.scene.dot)

    def say(self, line: str, *, ring: bool = False) -> None:
        """Only what would ring a terminal's bell is worth covering the screen for."""
        if ring:
            self._cover(notice=line)

    def conclude(self, verdict: Verdict) -> None:
        """It outlasts `restore`, but by then holds up nothing."""
        words = len(verdict.message.split())
        seconds = min(READING_SECONDS + words * SECONDS_A_WORD, LONGEST_READING_SECONDS)
        self._change(verdict=verdict)
        self._later(
            "verdict", YES_SECONDS if verdict.passed and words <= FEW_WORDS else seconds, verdict=None
        )

    def veil(self, veil: Veil) -> None:
        self._change(veil=veil._replace(opacity=_within(veil.opacity)))
        self._later("veil", VEIL_SECONDS if veil.opacity else 0, veil=NO_VEIL)

    def when_presented(self, presented: Presented) -> None:
        """Calls it once, when the scene as it is now, or a later one of this request, is on the screen."""
        self._unpresented.append(presented)
        self._change()

    async def wait_for_enter(self) -> bool:
        """False for Escape."""
        self._key = asyncio.get_running_loop().create_future()
        self._change(awaits_key=True)
        agreed = await self._key
        if agreed:
            self._change(awaits_key=False, notice="")
        return agreed

    def restore(self) -> None:
        self.scene = Scene(verdict=self.scene.verdict, veil=self.scene.veil)
        self._unpresented.clear()
        self._change()

    def read(self) -> None:
        self._guarded(self._surface.read)

    def close(self) -> None:
        for timer in self._timers.values():
            timer.cancel()
        self._surface.close()
        self._watchdog.stop()

    def _cover(self, **changes: Any) -> None:
        if not self.scene.covers:
            self._monitor = cameras_monitor(self._surface.monitors(), self._monitor_name)
            changes = {"title": printable(self.caption), "veil": NO_VEIL, **changes}
        self._change(covers=True, **changes)

    def _change(self, **changes: Any) -> None:
        """Signals that come together are shown together."""
        self.scene = replace(self.scene, **changes)
        if "show" not in self._timers:
            self._timers["show"] = asyncio.get_running_loop().call_soon(self._guarded, self._show)

    def _later(self, name: str, seconds: float, /, **changes: Any) -> None:
        if name in self._timers:
            self._timers[name].cancel()
        self._timers[name] = asyncio.get_running_loop().call_later(seconds, partial(self._change, **changes))

    def _show(self) -> None:
        del self._timers["show"]
        if self.scene.mode is Mode.HIDDEN or not self._monitor:
            self._surface.hide()
            self._watchdog.stop()
            return
        # A banner holds up nothing, and may well be up when the machine is frozen for sleep.
        self._watchdog.start(BANNER_HANG_SECONDS if self.scene.mode is Mode.BANNER else HANG_SECONDS)
        waiting = tuple(self._unpresented)
        self._surface.show(self.scene, self._monitor, partial(self._presented, waiting) if waiting else None)

    def _presented(self, waiting: tuple[Presented, ...], time: float) -> None:
        for presented in waiting:
            if presented in self._unpresented:
                self._unpresented.remove(presented)
                presented(time)

    def _handle(self, event: Event) -> None:
        key = self._key if self._key and not self._key.done() else None
        if event is Event.MONITORS_CHANGED:
            self._monitor = cameras_monitor(self._surface.monitors(), self._monitor_name)
            self.screens_changed.set()
            self._change()
        elif not self.scene.covers:  # a verdict that could not be a banner
            self._change(verdict=None)
        elif key:  # a click then only gives the window the focus
            if event in (Event.ENTER, Event.ESCAPE):
                key.set_result(event is Event.ENTER)
        elif event in (Event.ESCAPE, Event.CLICK):
            if self.on_cancel:
                self.on_cancel()
            elif not self.scene.dot:
                self.restore()

    def _guarded(self, work: Callable[[], None]) -> None:
        """asyncio would log a fault and go on, with the screen still covered."""
        try:
            work()
        except Exception as error:
            self._fail(error)


def _within(value: float, least: float = 0) -> float:
    return 0.0 if math.isnan(value) else min(max(value, least), 1.0)


def connect_surface() -> Surface:
    if os.environ.get("WAYLAND_DISPLAY"):
        from gazekey.display.wayland.surface import WaylandSurface

        return WaylandSurface()
    if not os.environ.get("DISPLAY"):
        raise GazekeyError("There is no desktop here: neither WAYLAND_DISPLAY nor DISPLAY is set.")
    from gazekey.display.x11.surface import X11Surface

    return X11Surface()


@contextlib.asynccontextmanager
async def open_window(
    screen_name: str | None = None, surface: Surface | None = None
) -> AsyncIterator[Window]:
    """A fault in drawing, or the display server's end, is raised in the block."""
    surface = surface or connect_surface()
    names = [monitor.name for monitor in surface.monitors()]
    if screen_name and screen_name not in names:
        surface.close()
        raise BadInputError(f"There is no screen {screen_name!r}. Choose from: {', '.join(names)}.")
    loop, task, descriptor = asyncio.get_running_loop(), asyncio.current_task(), surface.fileno()
    faults: list[Exception] = []

    def fail(error: Exception) -> None:
        faults.append(error)
        if task and loop.remove_reader(descriptor):
            task.cancel()

    window = Window(surface, screen_name, fail)
    loop.add_reader(descriptor, window.read)
    try:
        yield window
    except asyncio.CancelledError:
        if faults:
            raise faults[0] from None
        raise
    finally:
        loop.remove_reader(descriptor)
        window.close()
