"""Lends a window to the engine, for whatever asks from this desktop."""

import asyncio
from collections.abc import Callable

from gazekey.bus.client import EngineClient
from gazekey.common.outcome import Outcome, Status
from gazekey.common.text import printable
from gazekey.display.window import Window

INVITATION = "Press Enter and follow the dot, or Escape to refuse"


async def lend(window: Window, engine: EngineClient, user: str) -> Outcome:
    """Until the monitors change, since the engine must then be told the new size."""
    asking: list[asyncio.Task[None]] = []

    async def ask() -> None:
        while await window.wait_for_enter():
            await engine.call("AnswerDisplay", True)
        await engine.call("AnswerDisplay", False)

    def begin(title: str) -> None:
        window.caption = printable(title)
        window.say(INVITATION, ring=True)
        asking.append(asyncio.create_task(ask()))

    def end() -> None:
        while asking:
            asking.pop().cancel()
        window.restore()

    signals: dict[str, Callable[..., None]] = {
        "Asking": begin,
        "Failed": lambda reason: window.explain(printable(reason)),
        "Finished": end,
    }
    window.screens_changed.clear()
    serving = asyncio.create_task(engine.call("ServeDisplay", user, list(window.area)))
    changed = asyncio.create_task(window.screens_changed.wait())
    try:
        with engine.listening(signals), engine.showing(window.draw):
            await asyncio.wait([serving, changed], return_when=asyncio.FIRST_COMPLETED)
            return serving.result() if serving.done() else Outcome(Status.NO_DISPLAY, "The monitors changed.")
    finally:
        serving.cancel()
        changed.cancel()
        end()
