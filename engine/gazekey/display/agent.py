"""Lends a window to the engine, for whatever asks from this desktop."""

import asyncio

from gazekey.bus.client import EngineClient
from gazekey.common.outcome import Outcome
from gazekey.common.text import printable
from gazekey.display.window import Window

INVITATION = "Press Enter and follow the dot, or Escape to refuse"


async def lend(window: Window, engine: EngineClient, user: str) -> Outcome:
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

    try:
        with engine.listening({"Asking": begin, "Finished": end}), engine.showing(window.draw):
            return await engine.call("ServeDisplay", user, list(window.area))
    finally:
        end()
