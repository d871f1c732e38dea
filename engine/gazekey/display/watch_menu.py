"""Puts a watch in the desktop's tray, with a pause and a call a click away."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable

from dbus_fast import DBusError
from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusFastError

from gazekey.bus.client import EngineClient, this_process
from gazekey.common.stimulus import Drawer
from gazekey.common.watch_state import State
from gazekey.display.tray import Tray

PAUSE_SECONDS, CALL_SECONDS = 15 * 60, 60 * 60
PATIENCE_SECONDS = 2  # with the session bus


@contextlib.asynccontextmanager
async def watch_menu(
    engine: EngineClient, user: str, address: str | None, note: Callable[[str], None]
) -> AsyncIterator[Callable[[State], None]]:
    """Yields what shows a state. Without a session bus at `address`, the watch goes on with no icon."""
    running: set[asyncio.Task[None]] = set()

    async def request(method: str, *arguments: int) -> None:
        """The agent offers the dot first. If that does not pass, the engine asks polkit for the password."""
        with contextlib.suppress(DBusError):  # the watch itself notices an engine that has gone
            if arguments:
                await engine.call("Verify", user, this_process(), [Drawer.ANY, 0.0, 0.0])
            note((await engine.call(method, user, *arguments)).message)

    def choice(method: str, *arguments: int) -> Callable[[], None]:
        def click() -> None:
            if not running:
                running.add(task := asyncio.create_task(request(method, *arguments)))
                task.add_done_callback(running.discard)

        return click

    choices = {
        f"Pause for {PAUSE_SECONDS // 60} minutes": choice("PauseWatch", PAUSE_SECONDS, False),
        "Free the camera for a call of an hour": choice("PauseWatch", CALL_SECONDS, True),
        "Resume": choice("ResumeWatch"),
    }
    with contextlib.ExitStack() as stack:
        tray = None
        with contextlib.suppress(DBusFastError, OSError, EOFError, ValueError):
            if address:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    bus = await MessageBus(address).connect()
                    stack.callback(bus.disconnect)
                    await (tray := Tray(bus, choices)).start()
        try:
            yield tray.show if tray else lambda state: None
        finally:
            for task in running:
                task.cancel()
