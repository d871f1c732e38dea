"""Goes on past a login's verdict, so that its video still serves a version that is slower to decide."""

import math

from gazekey.auth.login import Login, Phase
from gazekey.auth.policy import Display
from gazekey.auth.procedure import Event
from gazekey.common.outcome import Outcome
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Dot, Tint

SPARE_DOTS = 6  # a simulated owner needs about as many in all


def hold_turn(login: Login) -> None:
    """Eyes that still follow dots would fail the checks on the turn."""
    assert login.liveness is not None
    login.liveness.turn.start(math.inf)


def start_turn(login: Login, now: float) -> list[Event]:
    assert login.liveness is not None
    return login.liveness.turn.start(now + login.look.timing.opens)


def needs_of(login: Login, time: float) -> Need:
    """While its turn is held, a login only tracks the face: more tints would flatter the light checks."""
    is_held = login.phase is Phase.TURN and login.liveness and login.liveness.turn.opens == math.inf
    return Need.TRACK if is_held or login.outcome else login.needs(time)


class WithSpareDots:
    """A `Procedure`: the login's dots, some spare ones, and then the whole turn, whatever the verdict."""

    def __init__(self, login: Login, display: Display) -> None:
        self.outcome: Outcome | None = None
        self.due = 0.0
        self.wait, self.tints = login.wait, login.tints
        self._login, self._display = login, display
        self._spare = SPARE_DOTS
        self._jumped_at = -math.inf
        self._ends = math.inf

    def needs(self, time: float) -> Need:
        return needs_of(self._login, time)

    def see(self, sample: Sample) -> None:
        if not self._login.outcome:
            self._login.see(sample)

    def advance(self, now: float) -> list[Event]:
        login, was_on_dots = self._login, self._login.phase is Phase.DOTS
        events = login.advance(now)
        if login.liveness is None or (login.phase is Phase.DOTS and not login.outcome):
            self._jumped_at = now if any(isinstance(event, Dot) for event in events) else self._jumped_at
            self.outcome, self.due = login.outcome, login.due
            return events
        if was_on_dots and login.phase is Phase.TURN:
            hold_turn(login)
        if now >= self._ends:
            self.outcome = login.outcome
            return []
        events = [event for event in events if isinstance(event, Tint)]
        events += login.liveness.tints.advance(now)  # an ended login no longer does
        events += self._go_on(now) if self._ends == math.inf else []
        self.due = min(self._ends if self._ends < math.inf else self._next_step(), login.liveness.tints.due)
        return events

    def _go_on(self, now: float) -> list[Event]:
        if now < self._next_step():
            return []
        if self._has_spare():
            self._spare, self._jumped_at = self._spare - 1, now
            return [self._display.dots[self._login.dots.test.draw()]]
        events = start_turn(self._login, now)
        assert self._login.liveness is not None
        self._ends = self._login.liveness.turn.closes
        return events

    def _next_step(self) -> float:
        timing = self._login.look.timing
        return self._jumped_at + (timing.pace if self._has_spare() else timing.closes)

    def _has_spare(self) -> bool:
        return self._spare > 0 and self._login.dots.test.can_draw
