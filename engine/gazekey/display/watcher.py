"""The watch as the user sees it, in a terminal. It locks the session itself if the engine goes."""

import asyncio
import math

from dbus_fast import DBusError

from gazekey.bus.client import EngineClient, this_process
from gazekey.bus.locking import lock
from gazekey.display.terminal import Terminal
from gazekey.outcome import Outcome, Status
from gazekey.watch.state import State

SILENCE_SECONDS = 15  # the engine is quiet for longest while it tries to lock
LINES = {
    State.WATCHING: "Watching. End it with `gazekey watch stop`; Ctrl-C locks the session.",
    State.PAUSED: "Paused.",
    State.WARNING: "Nobody is seen. Locking in {} s.",
    State.CHALLENGE: "Is it still you? Press Enter and follow the dot. Locking in {} s.",
    State.PASSWORD: "The camera cannot check. Give your password. Locking in {} s.",
    State.LOCK: "Locking.",
    State.LOCKED: "Locked.",
    State.NOT_LOCKED: "THE SESSION DID NOT LOCK: no screen locker confirmed it to logind.",
}
QUIET = (State.WATCHING, State.PAUSED, State.LOCK, State.LOCKED)


async def display_watch(engine: EngineClient, user: str, terminal: Terminal) -> Outcome:
    display = _Display(engine, user, terminal)
    try:
        async with asyncio.timeout(SILENCE_SECONDS) as silence:

            def hear(state: str, seconds_left: float, session: str) -> None:
                silence.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
                display.update(State(state), seconds_left, session)

            with engine.listening({"Watching": hear}), engine.showing(terminal.show):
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
    def __init__(self, engine: EngineClient, user: str, terminal: Terminal) -> None:
        self.session = ""
        self._engine, self._user, self._terminal = engine, user, terminal
        self._state: State | None = None
        self._challenge: asyncio.Task[None] | None = None

    def update(self, state: State, seconds_left: float, session: str) -> None:
        if state is self._state:
            return
        self._state, self.session = state, session
        self.withdraw()
        self._terminal.say(LINES[state].format(math.ceil(seconds_left)), ring=state not in QUIET)
        if state is State.CHALLENGE:
            self._challenge = asyncio.create_task(self._answer())

    def withdraw(self) -> None:
        if self._challenge:
            self._challenge.cancel()
        self._terminal.restore()

    async def _answer(self) -> None:
        await self._terminal.wait_for_enter()
        outcome = await self._engine.call("Verify", self._user, this_process(), list(self._terminal.area))
        self._terminal.restore()
        self._terminal.say(outcome.message)
