"""Starts the engine, and stops it when told to or when the bus goes."""

import asyncio
import contextlib
import signal

from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusFastError

from gazekey.bus.server import Server
from gazekey.errors import EngineError
from gazekey.service.engine import Engine
from gazekey.settings import Settings


async def serve(settings: Settings) -> None:
    try:
        bus = await MessageBus(settings.bus).connect()
        engine = Engine(bus, settings)
        server = Server(bus, engine.handlers())
        await server.start()
    except (DBusFastError, OSError) as error:
        raise EngineError(f"Cannot start on the bus at {settings.bus}: {error}") from error
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, bus.disconnect)
    with contextlib.suppress(EOFError, OSError):
        await engine.watches.lock_abandoned()
        await bus.wait_for_disconnect()
    server.cancel_calls()
