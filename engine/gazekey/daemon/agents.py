"""Each user's window agent, which shows the dot for requests from their desktop."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gazekey.auth.admission import Account, Seat
from gazekey.auth.face_wait import FaceWait
from gazekey.auth.policy import Display
from gazekey.bus.server import Call, Handler
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import Area, Drawer
from gazekey.daemon.caller_checks import CallerChecks


@dataclass
class _Agent:
    call: Call
    session: str
    area: Area
    serving: tuple[Call, FaceWait] | None = None


@dataclass(frozen=True)
class ChosenDisplay:
    """Where one request's dot is shown: by an agent, or else by the caller."""

    display: Display
    agent: _Agent | None = None

    @contextlib.contextmanager
    def taken(self, call: Call, wait: FaceWait, title: str) -> Iterator[Call]:
        """Yields the call with its signals routed to this display."""
        if (agent := self.agent) is None:
            yield call
            return
        if agent.serving:
            raise RefusedError("The window is serving another request.", Status.BUSY)
        agent.serving = call, wait
        agent.call.signal("Asking", title)
        try:
            yield replace(call, signal=agent.call.signal)
        finally:
            agent.serving = None
            agent.call.signal("Finished")

    def explain(self, outcome: Outcome) -> None:
        """Where the dot was: sudo shows none of PAM's messages, and a script has nowhere to."""
        if self.agent and outcome.status not in (Status.MATCH, Status.OK, Status.CANCELLED):
            self.agent.call.signal("Failed", outcome.message)


class Agents:
    def __init__(self, callers: CallerChecks) -> None:
        self._callers = callers
        self._agents: dict[int, _Agent] = {}

    def handlers(self) -> dict[str, Handler]:
        return {"ServeDisplay": self.serve, "AnswerDisplay": self.answer}

    def has(self, account: Account) -> bool:
        return account.uid in self._agents

    def choose(self, account: Account, seat: Seat | None, display: Sequence[str | float]) -> ChosenDisplay:
        kind, *size = display
        if kind not in tuple(Drawer):
            raise RefusedError("There is no such kind of display.", Status.INVALID)
        agent, active = self._agents.get(account.uid), seat and seat.active
        if kind == Drawer.ANY and agent and active and active.id == agent.session and not active.locked:
            # A script can answer a PAM prompt, so the window asks for a key of its own.
            return ChosenDisplay(Display(agent.area, asks_for_key=True), agent)
        if not any(size):
            raise RefusedError(
                "Gaze needs a terminal of at least 40x12, or `gazekey agent`.", Status.NO_DISPLAY
            )
        return ChosenDisplay(Display(_checked(size)))

    async def serve(self, call: Call, user: str, size: Sequence[float]) -> Outcome:
        account, area = self._callers.account(call, user), _checked(size)
        session = await self._callers.own_session(call, account)
        if self.has(account):
            raise RefusedError("An agent is running already.", Status.BUSY)
        agent = self._agents[account.uid] = _Agent(call, session, area)
        try:
            await call.left.wait()
        finally:
            del self._agents[account.uid]
            if agent.serving:
                agent.serving[0].gone.set()
        return Outcome(Status.CANCELLED, "Cancelled.")

    async def answer(self, call: Call, agreed: bool) -> Outcome:
        agent = next((each for each in self._agents.values() if each.call.sender == call.sender), None)
        if not (agent and agent.serving):
            raise RefusedError("Nothing is asking this display.")
        request, wait = agent.serving
        if agreed:
            wait.awaits_key = False
        else:
            request.gone.set()
        return Outcome(Status.OK, "")


def _checked(size: Sequence[str | float]) -> Area:
    area = Area(*map(float, size))
    if not all(20 <= side <= 2000 for side in area):
        raise RefusedError("The display must be 20 to 2000 mm on each side.", Status.INVALID)
    return area
