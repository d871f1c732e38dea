"""Where one request's dot is shown: by an agent, or else by the caller."""

import asyncio
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from gazekey.auth.policy import Display
from gazekey.auth.screens import Place
from gazekey.bus.server import Call
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import Area, DisplayKind

READY_SECONDS = 2  # for a display to say that it is up; one that takes longer hangs
NO_COUNT = -1
HANGS = "The program that shows the dot does not answer."
HAS_GONE = "The program that shows the dot has gone."


class KeyWait(Protocol):
    awaits_key: bool  # no dot is drawn until it is cleared


@dataclass
class Showing:
    """One request, while an agent shows it."""

    call: Call
    wait: KeyWait
    has_key: bool
    is_up: bool
    fault: str = ""

    def start_if_ready(self) -> None:
        if self.has_key and self.is_up:
            self.wait.awaits_key = False

    def fail(self, fault: str) -> None:
        self.fault = fault
        self.call.gone.set()


@dataclass
class Agent:
    call: Call
    session: str
    uid: int | None  # None for a greeter's, which draws for anybody
    area: Area
    kind: DisplayKind
    above_lock: bool
    reports_ready: bool  # it came through ServeScreen
    hangs: bool = False  # until it is heard from again
    showing: Showing | None = None


@dataclass(frozen=True)
class ChosenDisplay:
    display: Display
    agent: Agent | None = None
    place: Place = Place.DESKTOP

    @contextlib.contextmanager
    def taken(self, call: Call, wait: KeyWait, title: str) -> Iterator[Call]:
        """Yields the call with its signals routed to this display."""
        if (agent := self.agent) is None:
            yield call
            return
        if agent.showing:
            raise RefusedError("The window is serving another request.", Status.BUSY)
        # A script can answer a PAM prompt, so on the desktop the window asks for a key of its own.
        has_key = self.place is not Place.DESKTOP
        showing = agent.showing = Showing(call, wait, has_key, is_up=not agent.reports_ready)
        deadline = asyncio.get_running_loop().call_later(READY_SECONDS, _give_up_unless_up, agent, showing)
        agent.call.signal("Starting" if has_key else "Asking", title)
        try:
            yield replace(call, sender=agent.call.sender, signal=agent.call.signal)
        except RefusedError as refusal:
            self.tell(refusal.outcome)
            raise
        finally:
            deadline.cancel()
            agent.showing = None
            agent.call.signal("Finished")
        if showing.fault:
            raise RefusedError(showing.fault, Status.NO_DISPLAY)

    def tell(self, outcome: Outcome, tries_left: int = NO_COUNT) -> None:
        """Where the dot was: sudo and some greeters show none of PAM's messages."""
        if self.agent is None or outcome.status is Status.CANCELLED:
            return
        passed = outcome.status in (Status.MATCH, Status.OK)
        if self.agent.reports_ready:
            self.agent.call.signal("Verdict", passed, outcome.message, tries_left)
        elif not passed:
            self.agent.call.signal("Failed", outcome.message)


def _give_up_unless_up(agent: Agent, showing: Showing) -> None:
    if not showing.is_up:
        agent.hangs = True
        showing.fail(HANGS)
