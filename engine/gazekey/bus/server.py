"""Serves the interface file's methods: works out who is calling, and always answers."""

import asyncio
import logging
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from dbus_fast import Message, MessageType, NameFlag, RequestNameReply, Variant
from dbus_fast.aio import MessageBus

from gazekey.admission import Requester
from gazekey.bus.calls import DAEMON
from gazekey.bus.interface import METHODS, SIGNALS, XML
from gazekey.bus.names import INTERFACE, NAME, PATH
from gazekey.errors import EngineError, RefusedError
from gazekey.outcome import Outcome, Status

DETAIL_SIGNATURES = {bool: "b", int: "x", float: "d", str: "s", list: "as"}
MAX_CALLS_PER_USER = 16

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Call:
    sender: str
    caller: Requester
    gone: threading.Event  # set when the caller leaves the bus, or the request is called off
    left: asyncio.Event  # set when the caller leaves the bus
    signal: Callable[..., None]  # to the caller alone, from any thread


Handler: TypeAlias = Callable[..., Awaitable[Outcome]]


class Server:
    def __init__(self, bus: MessageBus, handlers: Mapping[str, Handler]) -> None:
        self._bus, self._handlers = bus, handlers
        self._loop = asyncio.get_running_loop()
        self._running: dict[asyncio.Task[None], tuple[str, threading.Event, asyncio.Event]] = {}
        self._calls_by_uid = Counter[int]()

    async def start(self) -> None:
        self._bus.add_message_handler(self._receive)
        await DAEMON.call(self._bus, "AddMatch", "s", f"sender='{DAEMON.name}',member='NameOwnerChanged'")
        if await self._bus.request_name(NAME, NameFlag.DO_NOT_QUEUE) is not RequestNameReply.PRIMARY_OWNER:
            raise EngineError(f"Another process already serves {NAME}.")

    def cancel_calls(self, of: str | None = None) -> None:
        for sender, gone, left in self._running.values():
            if of in (None, sender):
                gone.set()
                left.set()

    def _receive(self, message: Message) -> Message | bool:
        if message.sender == DAEMON.name and message.member == "NameOwnerChanged" and not message.body[2]:
            self.cancel_calls(of=message.body[0])
        if message.message_type is not MessageType.METHOD_CALL or message.path != PATH:
            return False
        if message.member == "Introspect":
            return Message.new_method_return(message, "s", [XML])
        if message.interface != INTERFACE or METHODS.get(message.member or "") != message.signature:
            return False
        gone, left = threading.Event(), asyncio.Event()
        task = self._loop.create_task(self._answer(message, gone, left))
        self._running[task] = (message.sender, gone, left)
        task.add_done_callback(self._running.pop)
        return True

    async def _answer(self, message: Message, gone: threading.Event, left: asyncio.Event) -> None:
        try:
            outcome = await self._dispatch(message, gone, left)
        except RefusedError as refusal:
            outcome = refusal.outcome
        except Exception:
            log.exception("%s failed", message.member)
            outcome = Outcome(Status.ERROR, "The gazekey engine failed. Its log says why.")
        details = {
            key: Variant(DETAIL_SIGNATURES[type(value)], value) for key, value in outcome.details.items()
        }
        self._send(
            Message.new_method_return(
                message, "(ssa{sv})", [[outcome.status.value, outcome.message, details]]
            )
        )

    async def _dispatch(self, message: Message, gone: threading.Event, left: asyncio.Event) -> Outcome:
        (credentials,) = await DAEMON.call(self._bus, "GetConnectionCredentials", "s", message.sender)
        caller = Requester(credentials["UnixUserID"].value, credentials["ProcessID"].value)
        if self._calls_by_uid[caller.uid] >= MAX_CALLS_PER_USER:
            raise RefusedError("Too many calls at once.", Status.BUSY)

        def send_signal(name: str, *body: Any) -> None:
            signal = Message.new_signal(PATH, INTERFACE, name, SIGNALS[name], list(body))
            signal.destination = message.sender
            self._loop.call_soon_threadsafe(self._send, signal)

        self._calls_by_uid[caller.uid] += 1
        try:
            return await self._handlers[message.member or ""](
                Call(message.sender, caller, gone, left, send_signal), *message.body
            )
        finally:
            self._calls_by_uid[caller.uid] -= 1

    def _send(self, message: Message) -> None:
        if self._bus.connected:
            self._bus.send(message)
