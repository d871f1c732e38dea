"""Calls the engine, after checking that it is the engine. No NumPy: the PAM client imports this."""

import asyncio
import contextlib
import itertools
import os
import pwd
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from typing import Any

from dbus_fast import Message, MessageFlag, MessageType
from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusFastError

from gazekey.bus.calls import DAEMON, Remote
from gazekey.bus.connection import Connection
from gazekey.bus.interface import METHODS
from gazekey.common.bus_names import INTERFACE, NAME, PATH
from gazekey.common.errors import EngineError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import Dot, Guide, Progress, Smile, Stimulus, Tint

ENGINE_USER = "gazekey"
ACTIVATION_SECONDS = 0.8
MAX_SIGNAL_BYTES = 1 << 16  # room for a preview


class EngineClient:
    def __init__(self, bus: MessageBus, owner: str) -> None:
        self.bus = bus
        self._engine = Remote(owner, PATH, INTERFACE)

    async def call(self, method: str, *arguments: Any) -> Outcome:
        ((status, message, details),) = await self._engine.call(self.bus, method, METHODS[method], *arguments)
        return Outcome(Status(status), message, {key: variant.value for key, variant in details.items()})

    @contextlib.contextmanager
    def listening(self, handlers: Mapping[str, Callable[..., None]]) -> Iterator[None]:
        """To the engine's signals, and nobody else's."""

        def handle(message: Message) -> None:
            ours = message.message_type is MessageType.SIGNAL and message.sender == self._engine.name
            if ours and (handler := handlers.get(message.member or "")):
                handler(*message.body)

        self.bus.add_message_handler(handle)
        try:
            yield
        finally:
            self.bus.remove_message_handler(handle)

    def tint_shown(self, number: int, time: float) -> None:
        report = Message(*self._engine, "TintShown", signature=METHODS["TintShown"], body=[number, time])
        report.flags |= MessageFlag.NO_REPLY_EXPECTED
        self.bus.send(report)

    def showing(
        self, show: Callable[[Stimulus], None], *, report: bool = False
    ) -> contextlib.AbstractContextManager[None]:
        """With `report`, for one request: each tint counts as shown once `show` has returned."""
        numbers = itertools.count()

        def show_tint(*colour: int) -> None:
            show(Tint(*colour))
            if report:
                self.tint_shown(next(numbers), time.monotonic())

        def showing_as(kind: Callable[..., Stimulus]) -> Callable[..., None]:
            return lambda *values: show(kind(*values))

        handlers = {kind.__name__: showing_as(kind) for kind in (Dot, Guide, Smile, Progress)}
        return self.listening({**handlers, "Hint": showing_as(str), "Tint": show_tint})


@contextlib.asynccontextmanager
async def connect(address: str, engine_uid: int | None, patience: float) -> AsyncIterator[EngineClient]:
    """Any fault of the bus or the engine, here or in the block, becomes an `EngineError`."""
    try:
        with contextlib.ExitStack() as stack:
            async with asyncio.timeout(patience) as timeout:
                bus = await Connection(address, MAX_SIGNAL_BYTES).connect()
                stack.callback(bus.disconnect)
                if not (await DAEMON.call(bus, "NameHasOwner", "s", NAME))[0]:
                    timeout.reschedule(asyncio.get_running_loop().time() + max(patience, ACTIVATION_SECONDS))
                    await DAEMON.call(bus, "StartServiceByName", "su", NAME, 0)
                owner = await _find_engine(bus, engine_uid)
            yield EngineClient(bus, owner)
    except TimeoutError as error:
        raise EngineError("The gazekey engine does not answer.") from error
    except (DBusFastError, OSError, EOFError, ValueError) as error:
        raise EngineError(f"Cannot reach the gazekey engine: {error}") from error


async def _find_engine(bus: MessageBus, engine_uid: int | None) -> str:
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
