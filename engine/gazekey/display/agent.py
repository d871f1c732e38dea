"""Lends the window to the engine, for whatever asks from this desktop, its lock screen or a login screen."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from dbus_fast.errors import DBusFastError

from gazekey.bus.client import EngineClient
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import NO_VEIL, Stimulus, Tint, Veil
from gazekey.display.scene import Verdict
from gazekey.display.window import Window

SILENCE_SECONDS = 15  # of the engine, in a request; its longest is the 10 s that it waits for a key


async def lend(window: Window, engine: EngineClient, *, above_lock: bool) -> Outcome:
    """Until the monitors change, since the engine must then be told the new size."""
    requests = _Requests(window, engine)
    signals: dict[str, Callable[..., None]] = {
        "Asking": partial(requests.begin, awaits_key=True),
        "Starting": partial(requests.begin, awaits_key=False),
        "Preview": requests.preview,
        "Verdict": requests.conclude,
        "Finished": requests.end,
        "Veil": lambda *veil: window.veil(Veil(*veil)),
    }
    window.screens_changed.clear()
    serving = asyncio.create_task(engine.call("ServeScreen", list(window.area), window.kind, above_lock))
    changed = asyncio.create_task(window.screens_changed.wait())
    try:
        with engine.listening(signals), engine.showing(requests.draw):
            await asyncio.wait([serving, changed], return_when=asyncio.FIRST_COMPLETED)
            return serving.result() if serving.done() else Outcome(Status.NO_DISPLAY, "The monitors changed.")
    finally:
        serving.cancel()
        changed.cancel()
        requests.close()


class _Requests:
    """One at a time. Once it is cancelled, what the engine had already sent is not shown."""

    def __init__(self, window: Window, engine: EngineClient) -> None:
        self._window, self._engine = window, engine
        self._is_open = self._is_ready = False
        self._tints = 0
        self._silence: asyncio.TimerHandle | None = None
        self._asking: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        window.on_cancel = self._cancel

    def begin(self, title: str, *, awaits_key: bool) -> None:
        self._take_down()
        self._is_open, self._is_ready, self._tints = True, False, 0
        self._hear()
        self._window.open(title, awaits_key=awaits_key)
        self._window.when_presented(lambda _: self._report_ready())
        if awaits_key:
            self._asking = self._start(self._ask())

    def draw(self, stimulus: Stimulus) -> None:
        if not self._hear():
            return
        self._window.draw(stimulus)
        if isinstance(stimulus, Tint):
            self._window.when_presented(partial(self._engine.tint_shown, self._tints))
            self._tints += 1

    def preview(self, jpeg: bytes, advice: str) -> None:
        if self._hear():
            self._window.preview(jpeg, advice)

    def conclude(self, passed: bool, message: str, tries_left: int) -> None:
        if self._hear():
            self._window.conclude(Verdict(passed, message, tries_left))

    def end(self) -> None:
        self._take_down()
        self._report_ready()  # a monitor that was off showed nothing, and the engine takes silence for a hang

    def close(self) -> None:
        self._take_down()
        self._window.veil(NO_VEIL)
        self._window.on_cancel = None
        for task in self._tasks:
            task.cancel()

    async def _ask(self) -> None:
        if await self._window.wait_for_enter():
            self._start(self._call("AnswerDisplay", True))
        else:
            self._cancel()

    def _cancel(self) -> None:
        """The screen is given back without waiting for the engine, which may be what hangs."""
        self._take_down()
        self._start(self._call("AnswerDisplay", False))

    def _report_ready(self) -> None:
        if not self._is_ready:
            self._is_ready = True
            self._start(self._call("DisplayReady"))

    def _hear(self) -> bool:
        if self._silence:
            self._silence.cancel()
        if self._is_open:
            self._silence = asyncio.get_running_loop().call_later(SILENCE_SECONDS, self._cancel)
        return self._is_open

    def _take_down(self) -> None:
        self._is_open = False
        self._hear()
        if self._asking:
            self._asking.cancel()
        self._window.restore()

    async def _call(self, method: str, *arguments: Any) -> None:
        with contextlib.suppress(DBusFastError, OSError, EOFError):  # ServeScreen reports the engine's end
            await self._engine.call(method, *arguments)

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
