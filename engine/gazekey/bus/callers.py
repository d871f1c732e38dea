"""Finds out who sent each call, and gives each user's calls their turn."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from dbus_fast import DBusError, Message
from dbus_fast.aio import MessageBus

from gazekey.auth.admission import ROOT, Requester
from gazekey.bus.calls import DAEMON
from gazekey.common.allowance import Allowance

# For each uid. A login takes three calls, so only a flood meets these.
BURST = 256  # calls
CALLS_PER_SECOND = 50
LONGEST_WAIT_SECONDS = 5
MAX_UNIDENTIFIED = 128  # the bus lets a connection await no more replies than this
PID_UNKNOWN = "org.freedesktop.DBus.Error.UnixProcessIdUnknown"
ON_BEHALF = "s(uusss)"  # the methods that name a requester


@dataclass
class _Peer:
    caller: Requester | None = None
    unidentified: list[Message] = field(default_factory=list)
    lookup: asyncio.Task[None] | None = None  # the loop itself holds tasks only weakly


class Callers:
    """Calls beyond a user's share get no answer: answering a flood would only speed it up."""

    def __init__(self, bus: MessageBus, serve: Callable[[Message, Requester], None]) -> None:
        self._bus, self._serve = bus, serve
        self._loop = asyncio.get_running_loop()
        self._peers: dict[str, _Peer] = {}
        self._turns = Allowance(BURST, 1 / CALLS_PER_SECOND, LONGEST_WAIT_SECONDS)

    def receive(self, message: Message) -> None:
        if (peer := self._peers.get(message.sender)) is None:
            peer = self._peers[message.sender] = _Peer()
            peer.lookup = self._loop.create_task(self._identify(message.sender, peer))
        if peer.caller:
            self._schedule(message, peer.caller)
        elif len(peer.unidentified) < MAX_UNIDENTIFIED:
            peer.unidentified.append(message)

    def forget(self, name: str) -> None:
        self._peers.pop(name, None)

    async def _identify(self, name: str, peer: _Peer) -> None:
        try:
            # Not GetConnectionCredentials: dbus-broker adds a descriptor to that reply, and hangs up
            # on a connection that takes none.
            (uid,) = await DAEMON.call(self._bus, "GetConnectionUnixUser", "s", name)
            peer.caller = Requester(uid, await self._pid(name))
        except (DBusError, OSError, EOFError):
            self.forget(name)  # it has left, or the engine has
            return
        for message in peer.unidentified:
            self._schedule(message, peer.caller)
        peer.unidentified.clear()

    async def _pid(self, name: str) -> int:
        """0 where the bus cannot see the caller's process."""
        try:
            return int((await DAEMON.call(self._bus, "GetConnectionUnixProcessID", "s", name))[0])
        except DBusError as error:
            if error.type != PID_UNKNOWN:
                raise
            return 0

    def _schedule(self, message: Message, caller: Requester) -> None:
        uid = payer(message, caller)
        wait = 0 if uid == ROOT else self._turns.take(uid, self._loop.time())
        if wait == 0:
            self._take_turn(message, caller)
        elif wait:
            self._loop.call_later(wait, self._take_turn, message, caller)

    def _take_turn(self, message: Message, caller: Requester) -> None:
        if message.sender in self._peers:
            self._serve(message, caller)


def payer(message: Message, caller: Requester) -> int:
    """sudo and su call as root, and must not spend root's share for whoever runs them."""
    on_behalf = caller.uid == ROOT and message.signature.startswith(ON_BEHALF)
    return int(message.body[1][0]) if on_behalf else caller.uid
