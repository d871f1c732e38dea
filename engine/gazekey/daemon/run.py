"""Starts the engine, and stops it when told to or when the bus goes."""

import asyncio
import logging
import signal

from dbus_fast.errors import DBusFastError

from gazekey.bus.connection import Connection
from gazekey.bus.seat_changes import follow_seat
from gazekey.bus.server import Server
from gazekey.common.errors import EngineError
from gazekey.common.settings import Settings
from gazekey.daemon.engine import Engine
from gazekey.daemon.repeats import Repeats


async def serve(settings: Settings) -> None:
    for handler in logging.getLogger().handlers:
        handler.addFilter(Repeats())
    try:
        bus = await Connection(settings.bus).connect()
        engine = Engine(bus, settings)
        server = Server(bus, engine.handlers())
        await follow_seat(bus, engine.agents.note_change)
        await server.start()
    except (DBusFastError, OSError, EOFError) as error:
        raise EngineError(f"Cannot start on the bus at {settings.bus}: {error}") from error
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, bus.disconnect)
    try:
        await engine.watches.lock_abandoned()
        await bus.wait_for_disconnect()
    except (EOFError, OSError) as error:  # a failure, so that systemd starts the engine again
        raise EngineError(f"The engine lost the bus: {error}") from error
    finally:
        server.cancel_calls()
