"""Serves the interface file's methods, and turns whatever happens in them into an answer."""

import asyncio
import logging
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from dbus_fast import Message, MessageFlag, MessageType, NameFlag, RequestNameReply, Variant
from dbus_fast.aio import MessageBus

from gazekey.auth.admission import Requester
from gazekey.bus import standard
from gazekey.bus.callers import Callers, payer
from gazekey.bus.calls import DAEMON
from gazekey.bus.interface import METHODS, SIGNALS
from gazekey.common.bus_names import INTERFACE, NAME, PATH
from gazekey.common.errors import EngineError, RefusedError
from gazekey.common.outcome import Outcome, Status

DETAIL_SIGNATURES = {bool: "b", int: "x", float: "d", str: "s", list: "as"}
MAX_CALLS_PER_USER = 16
DEPARTURES = f"type='signal',sender='{DAEMON.name}',member='NameOwnerChanged',arg2=''"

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
        self._callers = Callers(bus, self._begin)
        self._running: dict[asyncio.Task[None], Call] = {}
        self._calls_by_uid = Counter[int]()

    async def start(self) -> None:
        await DAEMON.call(self._bus, "AddMatch", "s", DEPARTURES)
        self._bus.add_message_handler(self._receive)
        if await self._bus.request_name(NAME, NameFlag.DO_NOT_QUEUE) is not RequestNameReply.PRIMARY_OWNER:
            raise EngineError(f"Another process already serves {NAME}.")

    def cancel_calls(self, of: str | None = None) -> None:
        for call in self._running.values():
            if of in (None, call.sender):
                call.gone.set()
                call.left.set()

    def _receive(self, message: Message) -> bool:
        if message.message_type is MessageType.METHOD_CALL:
            self._callers.receive(message)
            return True
        if message.sender == DAEMON.name and message.member == "NameOwnerChanged":
            self._callers.forget(message.body[0])
            self.cancel_calls(of=message.body[0])
        return False

    def _begin(self, message: Message, caller: Requester) -> None:
        def send_signal(name: str, *body: Any) -> None:
            signal = Message.new_signal(PATH, INTERFACE, name, SIGNALS[name], list(body))
            signal.destination = message.sender
            self._loop.call_soon_threadsafe(self._send, signal)

        call = Call(message.sender, caller, threading.Event(), asyncio.Event(), send_signal)
        task = self._loop.create_task(self._answer(message, call))
        self._running[task] = call
        task.add_done_callback(self._running.pop)

    async def _answer(self, message: Message, call: Call) -> None:
        ours = message.path == PATH and message.interface in (INTERFACE, None)
        if ours and METHODS.get(message.member or "") == message.signature:
            status, text, details = await self._outcome(message, call)
            variants = {key: Variant(DETAIL_SIGNATURES[type(value)], value) for key, value in details.items()}
            reply = Message.new_method_return(message, "(ssa{sv})", [[status.value, text, variants]])
        else:
            reply = standard.answer(message)
        # The system bus logs each reply that nobody awaits.
        if not (call.left.is_set() or message.flags & MessageFlag.NO_REPLY_EXPECTED):
            self._send(reply)

    async def _outcome(self, message: Message, call: Call) -> Outcome:
        uid = payer(message, call.caller)
        if self._calls_by_uid[uid] >= MAX_CALLS_PER_USER:
            return Outcome(Status.BUSY, "Too many calls at once.")
        self._calls_by_uid[uid] += 1
        try:
            return await self._handlers[message.member or ""](call, *message.body)
        except RefusedError as refusal:
            return refusal.outcome
        except Exception:
            log.exception("%s failed", message.member)
            return Outcome(Status.ERROR, "The gazekey engine failed. Its log says why.")
        finally:
            self._calls_by_uid[uid] -= 1

    def _send(self, message: Message) -> None:
        if self._bus.connected:
            self._bus.send(message)
