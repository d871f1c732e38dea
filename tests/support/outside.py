"""Talks to a sandbox as an outside program would: through dbus-next, or the command line."""

import asyncio
import os
import subprocess
import sys
import time
import warnings

import pytest
from dbus_next import Message, MessageType
from dbus_next.aio import MessageBus

from gazekey.auth.admission import Limits
from gazekey.bus.interface import METHODS
from gazekey.common.bus_names import INTERFACE, NAME, PATH
from gazekey.common.stimulus import Dot, Guide, Smile, Tint
from gazekey.display.terminal import Terminal
from gazekey.store.counters import AttemptCounters

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can call as other uids, or vouch")
AREA = ["caller", 310.0, 174.0]


class Caller:
    def __init__(self, bus):
        self.bus, self.signals = bus, []
        bus.add_message_handler(self._keep)

    def _keep(self, message):
        if message.message_type is MessageType.SIGNAL and message.interface == INTERFACE:
            self.signals.append(message)

    def draw_on(self, box):
        terminal = box.enter_context(Terminal(box.monitor.path, "a test"))

        def draw(message):
            if kind := {"Dot": Dot, "Tint": Tint, "Guide": Guide, "Smile": Smile, "Hint": str}.get(
                message.member
            ):
                terminal.draw(kind(*message.body))
            elif message.message_type is MessageType.METHOD_RETURN:
                terminal.restore()

        self.bus.add_message_handler(draw)

    async def call(self, method, *body):
        reply = await self.bus.call(
            Message(NAME, PATH, INTERFACE, method, signature=METHODS[method], body=list(body))
        )
        status, message, details = reply.body[0]
        return {"status": status, "message": message, **{key: each.value for key, each in details.items()}}

    async def passes(self, method, *body):
        """Whether the owner does, within three tries."""
        for _ in owners_tries():
            if (await self.call(method, *body))["status"] == "match":
                return True
        return False


async def join(box, uid=None):
    """The bus notes the effective uid at the moment of connecting."""
    if uid in (None, os.geteuid()):
        return Caller(await MessageBus(box.address).connect())
    box.folder.chmod(0o711)
    os.setresuid(uid, uid, 0)
    try:
        return Caller(await MessageBus(box.address).connect())
    finally:
        os.setresuid(0, 0, 0)


def call(box, method, *body, uid=None):
    async def once():
        caller = await join(box, uid)
        try:
            return await caller.call(method, *body)
        finally:
            caller.bus.disconnect()

    return asyncio.run(once())


def me(uid=None):
    return [os.getuid() if uid is None else uid, os.getpid(), "", "", ""]


def start(box, *words):
    command = [sys.executable, "-m", "gazekey", *words]
    environment = {**os.environ, **box.environment}
    return subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def cli(box, *words):
    with start(box, *words) as process:
        output = process.communicate(timeout=120)[0]
    assert "Traceback" not in output
    return process.returncode, output


def counters(box):
    return AttemptCounters(box.vault, Limits())


def eventually(condition, seconds=30):
    """Waits for another process. The limit only keeps a failing test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def owners_tries():
    """Each sitting is new, and an owner is now and then refused. pytest's summary lists every refusal."""
    for number in range(1, 4):
        yield number
        warnings.warn(f"The owner was refused at try {number}.", stacklevel=2)


def within_three_tries(attempt):
    return any(attempt() for _ in owners_tries())
