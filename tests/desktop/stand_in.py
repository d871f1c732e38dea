"""Holds the engine's name and sends its agent each line of its input: a signal's name and values, in JSON."""

import asyncio
import json
import pwd
import sys

from dbus_fast import BusType, Message
from dbus_fast.aio import MessageBus

from gazekey.bus.calls import DAEMON
from gazekey.bus.interface import SIGNALS
from gazekey.common.bus_names import INTERFACE, NAME, PATH


async def alices(bus, agents):
    """The greeter's shell offers itself too."""
    while True:
        agent = await agents.get()
        if await DAEMON.call(bus, "GetConnectionUnixUser", "s", agent) == [pwd.getpwnam("alice").pw_uid]:
            return agent


async def main():
    bus, agents = await MessageBus(bus_type=BusType.SYSTEM).connect(), asyncio.Queue()

    def hear(call):
        if call.member == "ServeScreen":
            agents.put_nowait(call.sender)
        return call.interface == INTERFACE

    bus.add_message_handler(hear)
    await bus.request_name(NAME)
    agent = asyncio.ensure_future(alices(bus, agents))
    while line := await asyncio.to_thread(sys.stdin.readline):
        name, *body = json.loads(line)
        if name == "Preview":
            body[0] = bytes.fromhex(body[0])
        signal = Message.new_signal(PATH, INTERFACE, name, SIGNALS[name], body)
        signal.destination = await agent
        await bus.send(signal)


asyncio.run(main())
