"""The tray icon, as a panel on a private session bus sees it."""

import asyncio
import subprocess
from types import SimpleNamespace

import pytest
from dbus_fast import Message, Variant
from dbus_fast.aio import MessageBus

from gazekey.bus.calls import Remote
from gazekey.common.outcome import Outcome, Status
from gazekey.common.watch_state import State
from gazekey.display import tray
from gazekey.display.watch_menu import watch_menu


@pytest.fixture
def address(tmp_path):
    command = [
        "dbus-daemon",
        "--session",
        "--nofork",
        "--print-address",
        f"--address=unix:path={tmp_path}/bus",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        yield daemon.stdout.readline().strip()
        daemon.kill()


def test_a_panel_that_starts_late_gets_the_state_and_its_clicks_reach_the_engine(address):
    async def scene():
        calls, notes, items = [], asyncio.Queue(), asyncio.Queue()

        async def call(method, *arguments):
            calls.append((method, *arguments))
            return Outcome(Status.OK, method)

        def register(message):
            if message.member == "RegisterStatusNotifierItem":
                items.put_nowait(message.body[0])
                return Message.new_method_return(message)
            return None

        async with watch_menu(SimpleNamespace(call=call), "alice", address, notes.put_nowait) as show:
            panel = await MessageBus(address).connect()
            panel.add_message_handler(register)
            await panel.request_name(tray.HOST.name)
            item = Remote(await items.get(), tray.ITEM_PATH, tray.ITEM)
            watching = await item.properties(panel)
            show(State.PAUSED)
            paused = await item.properties(panel)
            assert (watching["Title"], paused["ToolTip"][3]) == (
                "gazekey: Watching",
                "Paused: nothing is checked",
            )
            ((width, height, pixels),) = paused["IconPixmap"]
            assert len(pixels) == 4 * width * height
            assert pixels[::4] != watching["IconPixmap"][0][2][::4]
            menu = Remote(item.name, paused["Menu"], tray.MENU)
            _, (_, _, lines) = await menu.call(panel, "GetLayout", "iias", 0, -1, [])
            numbers = {line.value[1]["label"].value.split()[0]: line.value[0] for line in lines}
            for word in ("Paused:", "Free", "Resume"):
                await menu.call(panel, "Event", "isvu", numbers[word], "clicked", Variant("i", 0), 0)
                if word != "Paused:":
                    await notes.get()
            panel.disconnect()
        assert [each[0] for each in calls] == ["Verify", "PauseWatch", "ResumeWatch"]
        assert calls[1] == ("PauseWatch", "alice", 3600, True)

    asyncio.run(asyncio.wait_for(scene(), 20))


@pytest.mark.parametrize("broken", [None, "nonsense", "unix:path=/nonexistent/bus"])
def test_without_a_session_bus_the_watch_goes_on(broken):
    async def scene():
        async with watch_menu(None, "alice", broken, print) as show:
            return show(State.WARNING)

    assert asyncio.run(scene()) is None
