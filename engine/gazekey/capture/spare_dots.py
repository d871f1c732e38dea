"""Goes on past a login's verdict, so that its video still serves a version that is slower to decide."""

import math

from gazekey.auth.cues import Cues
from gazekey.auth.login import Login, Phase
from gazekey.auth.policy import Display
from gazekey.auth.procedure import Event
from gazekey.common.outcome import Outcome
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import CENTRE, Dot, Guide

SPARE_DOTS = 6  # a simulated owner needs about as many in all
RECORDED_TURN_SECONDS = 4.0  # at least: about three swings


def hold_turn(login: Login) -> None:
    """Eyes that still follow dots would fail the checks on the turn."""
    assert login.liveness is not None
    login.liveness.turn.start(math.inf)


def start_turn(login: Login, now: float) -> list[Event]:
    assert login.liveness is not None
    login.liveness.turn.start(now + login.look.timing.opens)
    return [CENTRE]


def needs_of(login: Login, time: float) -> Need:
    """While its turn is held, a login only tracks the face: more tints would flatter the light checks."""
    is_held = login.phase is Phase.TURN and login.liveness and login.liveness.turn.opens == math.inf
    return Need.TRACK if is_held or login.outcome else login.needs(time)


class WithSpareDots:
    """A `Procedure`: the login's dots, some spare ones, and then a long turn, whatever the verdict."""

    def __init__(self, login: Login, display: Display) -> None:
        self.outcome: Outcome | None = None
        self.due = 0.0
        self.wait, self.tints = login.wait, login.tints
        self._login, self._display = login, display
        self._spare = SPARE_DOTS
        self._jumped_at = -math.inf
        self._ends = math.inf
        self._cues = Cues()

    def needs(self, time: float) -> Need:
        return needs_of(self._login, time)

    def see(self, sample: Sample) -> None:
        if not self._login.outcome:
            self._login.see(sample)
        elif self._login.liveness and sample.track is not None:
            self._login.liveness.turn.see(sample)  # for the arrow

    def advance(self, now: float) -> list[Event]:
        login, was_on_dots = self._login, self._login.phase is Phase.DOTS
        events = login.advance(now)
        if login.liveness is None or (login.phase is Phase.DOTS and not login.outcome):
            self._jumped_at = now if any(isinstance(event, Dot) for event in events) else self._jumped_at
            self.outcome, self.due = login.outcome, login.due
            return events
        if was_on_dots and login.phase is Phase.TURN:
            hold_turn(login)
        if now >= self._ends and login.outcome:
            self.outcome = login.outcome
            return []
        events = [event for event in events if not isinstance(event, Dot | Guide)]
        events += login.tints.advance(now)  # an ended login no longer does
        events += self._go_on(now) if self._ends == math.inf else []
        if self._ends == math.inf:
            self.due = min(self._next_step(), login.tints.due)
            return events
        self.due = min(self._ends if login.outcome else login.due, login.tints.due)
        return events + self._cues.show(now, login.liveness.turn.arrow)

    def _go_on(self, now: float) -> list[Event]:
        if now < self._next_step():
            return []
        if self._has_spare():
            self._spare, self._jumped_at = self._spare - 1, now
            return [self._display.dots[self._login.dots.test.draw()]]
        self._ends = now + RECORDED_TURN_SECONDS
        return start_turn(self._login, now)

    def _next_step(self) -> float:
        timing = self._login.look.timing
        return self._jumped_at + (timing.pace if self._has_spare() else timing.closes)

    def _has_spare(self) -> bool:
        return self._spare > 0 and self._login.dots.test.can_draw
