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
NOT_NOW = "Gaze is not possible now. Use the password."
HANGS = Outcome(Status.NO_DISPLAY, "The program that shows the dot does not answer.")


class KeyWait(Protocol):
    awaits_key: bool  # no dot is drawn until it is cleared


@dataclass
class Showing:
    """One request, while an agent shows it."""

    call: Call
    wait: KeyWait
    has_key: bool
    is_up: bool
    cause: Outcome | None = None  # why it was called off, if not by the user

    def start_if_ready(self) -> None:
        if self.has_key and self.is_up:
            self.wait.awaits_key = False

    def call_off(self, cause: Outcome) -> None:
        self.cause = cause
        self.call.gone.set()


@dataclass
class Agent:
    call: Call
    session: str
    session_path: str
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

    def with_cause(self, outcome: Outcome) -> Outcome:
        """A procedure knows only that it was cancelled."""
        showing = self.agent and self.agent.showing
        return showing.cause if showing and showing.cause and outcome.status is Status.CANCELLED else outcome

    def tell(self, outcome: Outcome) -> None:
        """Where the dot was: sudo and some greeters show none of PAM's messages."""
        tries_left = outcome.details.get("tries_left", NO_COUNT)
        if self.agent is None or (outcome.status is Status.CANCELLED and tries_left != 0):
            return
        passed = outcome.status in (Status.MATCH, Status.OK)
        if self.agent.uid is None and outcome.status in (Status.DENIED, Status.DAMAGED):
            outcome = outcome._replace(message=NOT_NOW)  # these can name the user
        if self.agent.reports_ready:
            self.agent.call.signal("Verdict", passed, outcome.message, tries_left)
        elif not passed:
            self.agent.call.signal("Failed", outcome.message)


def _give_up_unless_up(agent: Agent, showing: Showing) -> None:
    if not showing.is_up:
        agent.hangs = True
        showing.call_off(HANGS)
