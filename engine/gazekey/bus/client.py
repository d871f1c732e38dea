"""Calls the engine, after checking that it is the engine. No NumPy: the PAM client imports this."""

import asyncio
import contextlib
import os
import pwd
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

from dbus_fast import DBusError, Message, MessageType
from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusFastError

from gazekey.bus.calls import DAEMON, Remote
from gazekey.bus.names import INTERFACE, NAME, PATH
from gazekey.errors import EngineError
from gazekey.outcome import Outcome, Status
from gazekey.stimulus import Dot

ENGINE_USER = "gazekey"


class EngineClient:
    def __init__(self, bus: MessageBus, owner: str) -> None:
        self._bus = bus
        self._engine = Remote(owner, PATH, INTERFACE)

    async def call(self, method: str, signature: str, *arguments: Any) -> Outcome:
        ((status, message, details),) = await self._engine.call(self._bus, method, signature, *arguments)
        return Outcome(Status(status), message, {key: variant.value for key, variant in details.items()})

    @contextlib.contextmanager
    def showing(self, show: Callable[[Dot | str], None]) -> Iterator[None]:
        """Pass the engine's dots and hints, and nobody else's, to `show`."""

        def handle(message: Message) -> None:
            if message.message_type is MessageType.SIGNAL and message.sender == self._engine.name:
                show(Dot(*message.body) if message.member == "Dot" else message.body[0])

        self._bus.add_message_handler(handle)
        try:
            yield
        finally:
            self._bus.remove_message_handler(handle)


@contextlib.asynccontextmanager
async def connect(address: str, engine_uid: int | None, patience: float) -> AsyncIterator[EngineClient]:
    """Any fault of the bus or the engine, here or in the block, becomes an `EngineError`."""
    try:
        with contextlib.ExitStack() as stack:
            async with asyncio.timeout(patience):
                bus = await MessageBus(address).connect()
                stack.callback(bus.disconnect)
                owner = await _find_engine(bus, engine_uid)
            yield EngineClient(bus, owner)
    except TimeoutError as error:
        raise EngineError("The gazekey engine does not answer.") from error
    except (DBusFastError, OSError, EOFError, ValueError) as error:
        raise EngineError(f"Cannot reach the gazekey engine: {error}") from error


async def _find_engine(bus: MessageBus, engine_uid: int | None) -> str:
    try:
        (owner,) = await DAEMON.call(bus, "GetNameOwner", "s", NAME)
    except DBusError:
        await DAEMON.call(bus, "StartServiceByName", "su", NAME, 0)
        (owner,) = await DAEMON.call(bus, "GetNameOwner", "s", NAME)
    (uid,) = await DAEMON.call(bus, "GetConnectionUnixUser", "s", owner)
    if uid not in (_system_engine_uids() if engine_uid is None else {engine_uid}):
        raise EngineError(f"The engine's name is held by uid {uid}, which is not the engine's.")
    return str(owner)


def _system_engine_uids() -> set[int]:
    try:
        return {0, pwd.getpwnam(ENGINE_USER).pw_uid}
    except KeyError:
        return {0}


def this_process() -> list[int | str]:
    """As a `requester`."""
    return [os.getuid(), os.getpid(), "", "", ""]
