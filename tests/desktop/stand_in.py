"""Holds the engine's name and sends its agent each line of its input: a signal's name and values, in JSON."""

import asyncio
import json
import sys

from dbus_fast import BusType, Message
from dbus_fast.aio import MessageBus

from gazekey.bus.interface import SIGNALS
from gazekey.common.bus_names import INTERFACE, NAME, PATH


async def main():
    bus, agents = await MessageBus(bus_type=BusType.SYSTEM).connect(), []

    def hear(call):
        if call.member == "ServeScreen":
            agents.append(call.sender)
        return call.interface == INTERFACE

    bus.add_message_handler(hear)
    await bus.request_name(NAME)
    while line := await asyncio.to_thread(sys.stdin.readline):
        name, *body = json.loads(line)
        if name == "Preview":
            body[0] = bytes.fromhex(body[0])
        signal = Message.new_signal(PATH, INTERFACE, name, SIGNALS[name], body)
        signal.destination = agents[-1]
        await bus.send(signal)


asyncio.run(main())
