"""The server on a private bus, before stand-in methods, with callers who break the rules."""

import asyncio
import gc
import logging
import os
import signal
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from dbus_next import Message, MessageFlag, MessageType

from gazekey.bus import callers, standard
from gazekey.bus.calls import DAEMON
from gazekey.bus.connection import Connection
from gazekey.bus.server import MAX_CALLS_PER_USER, Server
from gazekey.common.allowance import Allowance
from gazekey.common.bus_names import INTERFACE, NAME, PATH
from gazekey.common.outcome import Outcome, Status
from gazekey.daemon.repeats import BURST, Repeats
from gazekey_sim.sandbox.processes import private_bus
from support import flood
from support.outside import AREA, join, me, needs_root

BOB = 1


@pytest.fixture
def play(caplog):
    """Runs a scene beside a server whose List answers at once, and whose Check lasts as its caller does."""
    stage = SimpleNamespace(served=[])

    async def answer(call, user, *rest):
        stage.served.append(user)
        if rest and user == "waits":
            await call.left.wait()
        return Outcome(Status.OK, "")

    async def run(scene):
        stage.bus = await Connection(stage.address).connect()
        await Server(stage.bus, {"List": answer, "Check": answer, "Verify": answer}).start()
        async with asyncio.timeout(60):
            await scene(stage, await join(stage))
        assert stage.bus.connected

    def play(scene):
        asyncio.run(run(scene))
        assert not caplog.records

    with tempfile.TemporaryDirectory() as folder:  # which other users can reach
        stage.folder = Path(folder)
        with private_bus(stage.folder) as stage.address:
            yield play


async def settle(caller):
    """The bus keeps order, so the server has seen all that the caller sent before."""
    assert (await caller.call("List", "last"))["status"] == "ok"


@pytest.mark.parametrize("kind", [MessageType.METHOD_CALL, MessageType.SIGNAL])
def test_a_message_that_the_library_cannot_parse_costs_only_itself(play, kind):
    async def scene(stage, caller):
        deep = "a{s" * 24 + "(" * 24 + "y" + ")" * 24 + "}" * 24
        caller.bus.send(Message(NAME, PATH, INTERFACE, "List", kind, signature=deep, body=[{}]))
        await settle(caller)

    play(scene)


def test_a_long_call_is_refused_unread(play):
    async def scene(stage, caller):
        for size in (9000, 70_000):
            long = Message(NAME, PATH, INTERFACE, "List", signature="s", body=["x" * size])
            assert (await caller.bus.call(long)).error_name.endswith("InvalidArgs")
        caller.bus.send(Message(NAME, "/x" * 9000, INTERFACE, "List"))
        await settle(caller)
        assert stage.served == ["last"]

    play(scene)


def test_a_full_socket_is_waited_out(play):
    async def scene(stage, caller):
        (daemon,) = await DAEMON.call(stage.bus, "GetConnectionUnixProcessID", "s", DAEMON.name)
        os.kill(daemon, signal.SIGSTOP)
        calls = [asyncio.create_task(DAEMON.call(stage.bus, "GetId")) for _ in range(3000)]
        await asyncio.sleep(0)
        os.kill(daemon, signal.SIGCONT)
        await asyncio.gather(*calls)

    play(scene)


def test_callers_who_leave_at_once_are_not_logged(play):
    async def scene(stage, caller):
        for _ in range(20):
            with flood.connect(stage.address) as fleeting:
                fleeting.sendall(flood.verify("gone") + flood.packed(*DAEMON, "Unknown"))
                while b"UnknownMethod" not in fleeting.recv(4096):  # by when the call has been passed on
                    pass
        await settle(caller)
        gc.collect()  # asyncio logs a failed task as it is freed

    play(scene)


def test_no_reply_is_sent_where_none_is_wanted(play):
    async def scene(stage, caller):
        caller.bus.send(Message(NAME, PATH, INTERFACE, "List", flags=MessageFlag.NO_REPLY_EXPECTED))
        await settle(caller)
        assert "Rejected" not in (stage.folder / "bus.log").read_text()

    play(scene)


def test_the_standard_calls_are_answered(play, monkeypatch, tmp_path):
    monkeypatch.setattr(standard, "MACHINE_ID", tmp_path / "machine-id")
    standard.MACHINE_ID.write_text("c0ffee\n")

    async def scene(stage, caller):
        path = ""
        while nodes := (await caller.bus.introspect(NAME, path or "/")).nodes:
            path += f"/{nodes[0].name}"
        assert path == PATH
        for member, body in (("Ping", []), ("GetMachineId", ["c0ffee"])):
            assert (
                await caller.bus.call(Message(NAME, "/", "org.freedesktop.DBus.Peer", member))
            ).body == body
        for path, error in ((PATH, "UnknownMethod"), ("/other", "UnknownObject")):
            assert (await caller.bus.call(Message(NAME, path, INTERFACE, "Open"))).error_name.endswith(error)

    play(scene)


@needs_root
def test_a_users_share_covers_all_their_connections_and_their_sudo(play, monkeypatch):
    monkeypatch.setattr(callers, "BURST", 5)
    monkeypatch.setattr(callers, "CALLS_PER_SECOND", 1e-6)

    async def scene(stage, root):
        for bob in [await join(stage, BOB) for _ in range(3)]:
            for _ in range(4):
                bob.bus.send(Message(NAME, PATH, INTERFACE, "List", signature="s", body=["bob"]))
            await bob.bus.call(Message(*DAEMON, "GetId"))
        alice = await join(stage, BOB + 1)
        await settle(alice)
        sudo = asyncio.create_task(root.call("Check", "bob", me(BOB), AREA))
        await asyncio.sleep(0)
        for _ in range(10):
            await settle(root)
        assert (stage.served.count("bob"), sudo.done()) == (5, False)

    play(scene)


@needs_root
def test_one_users_waiting_sudos_leave_room_for_anothers(play):
    async def scene(stage, root):
        waiting = [root.call("Check", "waits", me(BOB), AREA) for _ in range(MAX_CALLS_PER_USER + 1)]
        assert (await next(asyncio.as_completed(waiting)))["status"] == "busy"
        assert (await root.call("Check", "alice", me(BOB + 1), AREA))["status"] == "ok"

    play(scene)


def test_an_allowance_gives_a_burst_then_turns_then_nothing_and_recovers():
    turns = Allowance(2, 10, longest_wait=20)
    assert [turns.take("bob", 0) for _ in range(6)] == [0, 0, 10, 20, None, None]
    assert (turns.take("alice", 0), turns.take("bob", 15), turns.take("bob", 500)) == (0, 15, 0)


def test_a_repeated_line_is_cut_off_and_hides_no_other():
    repeats = Repeats()
    kept = [repeats.filter(logging.makeLogRecord({"msg": text})) for text in ["denied"] * 99 + ["match"]]
    assert (sum(kept[:-1]), kept[-1]) == (BURST, True)
