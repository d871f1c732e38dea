"""Stands in for the bus before the window's agent: a test sends the signals, and reads the calls."""

import asyncio
import contextlib
import time

from gazekey.bus.client import EngineClient
from gazekey.common.outcome import Outcome, Status
from gazekey.display.agent import lend
from gazekey.display.window import open_window


class ScriptedEngine:
    showing = EngineClient.showing

    def __init__(self):
        self.calls, self.tints, self._handlers = [], [], {}
        self.reply = asyncio.get_running_loop().create_future()

    def send(self, signal, *body):
        self._handlers[signal](*body)

    @contextlib.contextmanager
    def listening(self, handlers):
        self._handlers |= handlers
        yield

    def tint_shown(self, number, time):
        self.tints.append((number, time))

    async def call(self, method, *arguments):
        self.calls.append((method, *arguments))
        return await asyncio.shield(self.reply) if method == "ServeScreen" else Outcome(Status.OK, "")


@contextlib.asynccontextmanager
async def lent_window(screen=None, surface=None):
    engine = ScriptedEngine()
    async with open_window(screen, surface) as window:
        engine.lending = asyncio.create_task(lend(window, engine, above_lock=window.above_lock))
        try:
            await until(lambda: engine.calls)
            yield window, engine
        finally:
            engine.lending.cancel()
            await asyncio.wait([engine.lending])


async def until(condition, seconds=20):
    """The limit only keeps a failing test from hanging."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.002)
