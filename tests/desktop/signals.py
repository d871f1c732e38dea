"""What the engine sends to its displays, overheard on the bus. No simulated person gets to see it."""

import asyncio
import threading
import time
from typing import NamedTuple

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from gazekey.bus.calls import Remote
from gazekey.common.bus_names import INTERFACE, NAME, PATH

MONITORING = Remote("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus.Monitoring")
ANSWER_SECONDS = 2  # a stopped engine gives none


class Heard(NamedTuple):
    name: str
    body: list
    time: float


class Signals:
    """Calls to the engine are heard too, and its answers under the name Reply."""

    def __init__(self, socket):
        self.heard = []
        self._answered = threading.Event()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        asyncio.run_coroutine_threadsafe(self._join(f"unix:path={socket}"), self._loop).result()

    def named(self, name):
        return [each for each in self.heard if each.name == name]

    def catch_up(self):
        """The engine's answer to a ping is overheard after all that it has sent so far."""
        self._answered.clear()
        self._loop.call_soon_threadsafe(
            self._pinger.send, Message(NAME, PATH, "org.freedesktop.DBus.Peer", "Ping")
        )
        self._answered.wait(ANSWER_SECONDS)

    def close(self):
        for bus in (self._pinger, self._monitor):
            self._loop.call_soon_threadsafe(bus.disconnect)

    async def _join(self, address):
        self._pinger, self._monitor = [await MessageBus(address).connect() for _ in range(2)]
        self._monitor.add_message_handler(self._hear)
        rules = [f"interface='{INTERFACE}'", f"sender='{NAME}'", f"destination='{self._pinger.unique_name}'"]
        await MONITORING.call(self._monitor, "BecomeMonitor", "asu", rules, 0)

    def _hear(self, message):
        if message.interface == INTERFACE:
            self.heard.append(Heard(message.member, message.body, time.monotonic()))
        elif message.destination == self._pinger.unique_name:
            self._answered.set()
        elif message.signature == "(ssa{sv})":
            self.heard.append(Heard("Reply", message.body[0][:2], time.monotonic()))
        return message.message_type is MessageType.METHOD_CALL  # a monitor may not answer
