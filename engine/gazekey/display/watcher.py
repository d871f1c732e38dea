"""The watch as the user sees it. It locks the session itself if the engine goes."""

import asyncio
import math
import os
from collections.abc import Callable
from typing import Protocol

from dbus_fast import DBusError

from gazekey.bus.client import EngineClient, this_process
from gazekey.bus.locking import lock
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import Area, Drawer, Stimulus
from gazekey.common.watch_state import State
from gazekey.display.watch_menu import watch_menu

SILENCE_SECONDS = 15  # of the engine, before the lock; chosen to outlast a stalled machine
DIMMED_UNTIL_SECONDS = 5  # before the lock. Then the warning is put in words, in case no veil was drawn.
LINES = {
    State.WATCHING: "Watching. End it with `gazekey watch stop`; Ctrl-C locks the session.",
    State.PAUSED: "Paused: nothing is checked.",
    State.WARNING: "Nobody is seen. Locking in {} s.",
    State.CHALLENGE: "Is it still you? Press Enter and follow the dot. Locking in {} s.",
    State.PASSWORD: "The camera cannot check. Give your password. Locking in {} s.",
    State.LOCK: "Locking.",
    State.LOCKED: "Locked.",
    State.NOT_LOCKED: "THE SESSION DID NOT LOCK: no screen locker confirmed it to logind.",
}
QUIET = (State.WATCHING, State.PAUSED, State.LOCK, State.LOCKED)


class Screen(Protocol):
    """A terminal or a window."""

    @property
    def area(self) -> Area: ...

    def draw(self, stimulus: Stimulus) -> None: ...

    def say(self, line: str, *, ring: bool = False) -> None: ...

    async def wait_for_enter(self) -> bool: ...

    def restore(self) -> None: ...


async def display_watch(
    engine: EngineClient, user: str, screen: Screen, note: Callable[[str], None]
) -> Outcome:
    """`note` gets what is worth reading once, but not worth covering the screen for."""
    display = _Display(engine, user, screen)
    try:
        menu = watch_menu(engine, user, os.environ.get("DBUS_SESSION_BUS_ADDRESS"), note)
        async with menu as show_in_tray, asyncio.timeout(SILENCE_SECONDS) as silence:

            def hear(state: str, seconds_left: float, session: str) -> None:
                silence.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
                display.update(State(state), seconds_left, session)
                show_in_tray(State(state))

            signals: dict[str, Callable[..., None]] = {
                "Watching": hear,
                "WatchNote": note,
                "Veil": display.note_veil,
            }
            with engine.listening(signals), engine.showing(screen.draw):
                return await engine.call("Watch", user)
    except (DBusError, TimeoutError):
        if not display.session:
            raise
        locked = await lock(engine.bus, display.session)
        return Outcome(
            Status.ERROR, f"The engine is gone. {LINES[State.LOCKED if locked else State.NOT_LOCKED]}"
        )
    finally:
        display.withdraw()


class _Display:
    def __init__(self, engine: EngineClient, user: str, screen: Screen) -> None:
        self.session = ""
        self._engine, self._user, self._screen = engine, user, screen
        self._state: State | None = None
        self._is_dimmed = False
        self._challenge: asyncio.Task[None] | None = None

    def note_veil(self, red: int, green: int, blue: int, opacity: float) -> None:
        self._is_dimmed = opacity > 0

    def update(self, state: State, seconds_left: float, session: str) -> None:
        if state is self._state or (self._is_dimmed and seconds_left > DIMMED_UNTIL_SECONDS):
            return
        self._state, self.session = state, session
        self.withdraw()
        self._screen.say(LINES[state].format(math.ceil(seconds_left)), ring=state not in QUIET)
        if state is State.CHALLENGE:
            self._challenge = asyncio.create_task(self._answer())

    def withdraw(self) -> None:
        if self._challenge:
            self._challenge.cancel()
        self._screen.restore()

    async def _answer(self) -> None:
        while not await self._screen.wait_for_enter():
            pass  # a challenge cannot be waved away
        outcome = await self._engine.call(
            "Verify", self._user, this_process(), [Drawer.CALLER, *self._screen.area]
        )
        self._screen.restore()
        self._screen.say(outcome.message)
