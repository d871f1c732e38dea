"""The programs that show the dot for a desktop, its lock screen or a login screen."""

import asyncio
import contextlib
import time
from collections.abc import Sequence

from gazekey.auth.admission import Account, Seat
from gazekey.auth.policy import Display
from gazekey.auth.screens import Place, is_greeter
from gazekey.bus.seat_changes import Change
from gazekey.bus.server import Call, Handler
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import Area, DisplayKind, Drawer
from gazekey.daemon.caller_checks import CallerChecks
from gazekey.daemon.chosen_display import Agent, ChosenDisplay

GREETER_POLL_SECONDS = 1
# Chosen. The key that locked the screen can still reach the prompt, and Plasma answers it as it unlocks.
QUIET_SECONDS = 2
NO_DOT_HERE = "This screen cannot show the dot."
NO_TERMINAL = "Gaze needs a terminal of at least 40x12, or `gazekey agent`."
HAS_GONE = Outcome(Status.NO_DISPLAY, "The program that shows the dot has gone.")
CALLED_OFF = {
    Change.LOCKED: "The screen was locked.",
    Change.UNLOCKED: "The screen was unlocked.",
    Change.LEFT_SCREEN: "Another session took the screen.",
    Change.SLEEP: "The machine is going to sleep.",
}


class Agents:
    def __init__(self, callers: CallerChecks) -> None:
        self._callers = callers
        self._agents: dict[str, Agent] = {}  # by connection, oldest first
        self._quiet_until: dict[str, float] = {}  # by session's path

    def handlers(self) -> dict[str, Handler]:
        return {
            "ServeDisplay": self.serve_display,
            "ServeScreen": self.serve_screen,
            "DisplayReady": self.ready,
            "AnswerDisplay": self.answer,
        }

    def of(self, account: Account) -> list[Agent]:
        """The best comes first. One that covers the lock screen serves everything, so that a look is
        enrolled where it will be used; and only GNOME's shell can draw over its own dialogs."""
        agents = [agent for agent in self._agents.values() if agent.uid == account.uid]
        return sorted(agents, key=lambda agent: (not agent.above_lock, agent.kind != DisplayKind.GNOME_SHELL))

    def has(self, account: Account) -> bool:
        return bool(self.of(account))

    def would_draw(self, account: Account, seat: Seat | None) -> bool:
        return self._on_screen(account, seat, Place.DESKTOP) is not None

    def choose(
        self,
        account: Account,
        seat: Seat | None,
        display: Sequence[str | float],
        place: Place = Place.DESKTOP,
    ) -> ChosenDisplay:
        drawer, *size = display
        if drawer not in tuple(Drawer):
            raise RefusedError("There is no such kind of display.", Status.INVALID)
        if drawer == Drawer.ANY and (agent := self._on_screen(account, seat, place)):
            return ChosenDisplay(Display(agent.area, asks_for_key=True, kind=agent.kind), agent, place)
        if drawer == Drawer.ANY and place is not Place.DESKTOP:  # which hides the caller's terminal
            raise RefusedError(NO_DOT_HERE, Status.NO_DISPLAY)
        if not any(size):
            raise RefusedError(NO_TERMINAL, Status.NO_DISPLAY)
        return ChosenDisplay(Display(_checked(size)))

    def require_settled_lock(self, seat: Seat) -> None:
        """Only for an attempt: a locker prompts before logind has heard of the lock."""
        if not (seat.active and seat.active.locked):
            raise RefusedError("The screen is not locked.", Status.NO_DISPLAY)
        if time.monotonic() < self._quiet_until.get(seat.active.path, 0):
            raise RefusedError("The screen has only just been locked.", Status.BUSY)

    def keep_quiet(self, session_path: str) -> None:
        """No locker starts an attempt there for a moment."""
        now = time.monotonic()
        self._quiet_until = {path: until for path, until in self._quiet_until.items() if until > now}
        self._quiet_until[session_path] = now + QUIET_SECONDS

    def note_change(self, change: Change, path: str) -> None:
        """Somebody else may now be at the camera, or the dot be hidden."""
        if change is Change.LOCKED:
            self.keep_quiet(path)
        for agent in self._agents.values():
            if agent.showing and (change is Change.SLEEP or agent.session_path == path):
                agent.showing.call_off(Outcome(Status.CANCELLED, CALLED_OFF[change]))

    async def serve_display(self, call: Call, user: str, size: Sequence[float]) -> Outcome:
        account, area = self._callers.account(call, user), _checked(size)
        session = await self._callers.session_to_draw_for(call)
        if session.uid != account.uid:
            raise RefusedError(f"{account.name} has no session at this screen.")
        kind = DisplayKind.X11
        agent = Agent(call, session.id, session.path, account.uid, area, kind, False, reports_ready=False)
        return await self._serve(agent)

    async def serve_screen(self, call: Call, size: Sequence[float], kind: str, above_lock: bool) -> Outcome:
        area = _checked(size)
        if kind not in tuple(DisplayKind):
            raise RefusedError("There is no such kind of display.", Status.INVALID)
        session = await self._callers.session_to_draw_for(call)
        uid = None if is_greeter(session) else session.uid
        agent = Agent(
            call, session.id, session.path, uid, area, DisplayKind(kind), above_lock, reports_ready=True
        )
        return await self._serve(agent)

    async def ready(self, call: Call) -> Outcome:
        if agent := self._agents.get(call.sender):
            agent.hangs = False
        if not (agent and agent.showing):
            raise RefusedError("Nothing is asking this display.")
        agent.showing.is_up = True
        agent.showing.start_if_ready()
        return Outcome(Status.OK, "")

    async def answer(self, call: Call, agreed: bool) -> Outcome:
        agent = self._agents.get(call.sender)
        if not (agent and agent.showing):
            raise RefusedError("Nothing is asking this display.")
        if agreed:
            agent.showing.has_key = agent.showing.is_up = True
            agent.showing.start_if_ready()
        else:
            agent.showing.call.gone.set()
        return Outcome(Status.OK, "")

    def _on_screen(self, account: Account, seat: Seat | None, place: Place) -> Agent | None:
        if seat is None or (active := seat.active) is None:
            return None
        if place is Place.GREETER:
            agents = [agent for agent in self._agents.values() if agent.uid is None]
        elif place is Place.LOCKER:
            agents = [agent for agent in self.of(account) if agent.above_lock]
        else:
            agents = [] if active.locked else self.of(account)
        return next((agent for agent in agents if agent.session == active.id and not agent.hangs), None)

    async def _serve(self, agent: Agent) -> Outcome:
        sender = agent.call.sender
        taken = {(each.session, each.kind, each.above_lock) for each in self._agents.values()}
        if sender in self._agents or (agent.session, agent.kind, agent.above_lock) in taken:
            raise RefusedError("An agent is running already.", Status.BUSY)
        self._agents[sender] = agent
        try:
            if agent.uid is None:
                return await self._outlast_greeter(agent)
            await agent.call.left.wait()
            return Outcome(Status.CANCELLED, "Cancelled.")
        finally:
            del self._agents[sender]
            if agent.showing:
                agent.showing.call_off(HAS_GONE)

    async def _outlast_greeter(self, agent: Agent) -> Outcome:
        """An X server can go on into the user's session, where the greeter's drawer has no business."""
        while not agent.call.left.is_set() and not await self._callers.has_ended(agent.session):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(GREETER_POLL_SECONDS):
                    await agent.call.left.wait()
        return Outcome(Status.OK, "The login screen has closed.")


def _checked(size: Sequence[str | float]) -> Area:
    area = Area(*map(float, size))
    if not all(20 <= side <= 2000 for side in area):
        raise RefusedError("The display must be 20 to 2000 mm on each side.", Status.INVALID)
    return area
