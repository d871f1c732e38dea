"""Two tints that change places at secret moments, when each was shown, and the face's colour meanwhile."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
import numpy.ma  # else `median` loads it mid-login, a pause in which a busy machine loses the face

from gazekey.auth.challenge.freshness import Chooser, DrawKind
from gazekey.auth.palette import GREEN, VIOLET, greenness, paler
from gazekey.auth.swing import swing
from gazekey.common.arrays import Array
from gazekey.common.sample import Sample
from gazekey.common.stimulus import DisplayKind, Tint

SHORTEST_SECONDS = 0.2  # so at most five changes, or two and a half flashes, in any second
HELD_FRAMES = 3  # at least, as far as the next line allows
LONGEST_HOLD_SECONDS = 0.33
# After that the wait has no memory: at no moment is a change more likely than at another.
WAITS = np.arange(0, 0.6, 0.002)
CHANCES = np.exp(-WAITS / 0.08) / np.exp(-WAITS / 0.08).sum()
MOST_LAG_SECONDS = 0.12  # that a display is believed to take, and so the most that a lying one gains
ENOUGH_SWING = 0.06  # of the face's colour; simulated owners pass no more often with more
USUAL_INTERVAL_SECONDS = 1 / 30  # that holds at this frame rate; fewer frames need more light in each
PALEST = 0.3  # of the full strength
CHANGES_AT_FULL_STRENGTH = 3


class TintSent(NamedTuple):
    """The engine's own note of when a tint left it, which on a busy machine is well after it was due."""

    number: int
    time: float


class TintShown(NamedTuple):
    """The display's word for when a tint reached the screen."""

    number: int
    time: float


@dataclass
class Change:
    tint: Tint
    sent: float
    wait: float  # the secret part of the time since the last change
    shown: float | None = None

    @property
    def lag(self) -> float | None:
        """Capped, never dropped: a display must not choose which changes count."""
        return None if self.shown is None else min(max(self.shown - self.sent, 0), MOST_LAG_SECONDS)


class Tints:
    """All times are on the camera's clock."""

    def __init__(self, choose: Chooser, kind: DisplayKind = DisplayKind.TERMINAL) -> None:
        self.kind = kind
        self.due = -math.inf
        self.judged_from = -math.inf  # what came before the wait for a face ended proves nothing
        self.changes: list[Change] = []
        self.heard: list[TintSent | TintShown] = []
        self.times: list[float] = []
        self.colours: list[Array] = []
        self._choose = choose
        self._held_until = -math.inf

    def see(self, sample: Sample) -> None:
        if sample.colour is not None:
            self.times.append(sample.time)
            self.colours.append(sample.colour)

    def hear(self, report: TintSent | TintShown) -> None:
        if not (0 <= report.number < len(self.changes) and math.isfinite(report.time)):
            return
        change = self.changes[report.number]
        if isinstance(report, TintSent):
            if change is self.changes[-1]:  # or the next would follow it too closely
                self.due += report.time - change.sent
                self._held_until += report.time - change.sent
            change.sent = report.time
        elif change.shown is None:
            change.shown = report.time
        else:
            return
        self.heard.append(report)

    def advance(self, now: float) -> list[Tint]:
        if now < self.due:
            return []
        tint = paler(GREEN if len(self.changes) % 2 else VIOLET, self._strength())
        self.note(tint, now)
        self.due = self._held_until + WAITS[self._choose(CHANCES, DrawKind.TINT_WAIT)]
        return [tint]

    def note(self, tint: Tint, now: float) -> None:
        """That it is being sent."""
        self.changes.append(Change(tint, now, min(max(now - self._held_until, 0), WAITS[-1])))
        self._held_until = now + min(
            max(SHORTEST_SECONDS, HELD_FRAMES * self._interval), LONGEST_HOLD_SECONDS
        )

    @property
    def usual_lag(self) -> float | None:
        """None if the display reports nothing."""
        lags = [change.lag for change in self.changes if change.lag is not None]
        return float(np.median(lags)) if lags else None

    @property
    def are_timed(self) -> bool:
        """By a display that knows when they reached the screen."""
        return self.kind is not DisplayKind.TERMINAL and self.usual_lag is not None

    def sent(self) -> Array:
        return np.array([change.sent for change in self.changes])

    def lags(self) -> Array:
        usual = self.usual_lag or 0.0
        return np.array([usual if change.lag is None else change.lag for change in self.changes])

    def sizes(self) -> Array:
        """Of the changes, where 1 is from violet to green at full strength."""
        return np.diff([greenness(change.tint) for change in self.changes], prepend=0)

    def swing(self) -> tuple[float, float]:
        """As `swing.swing` has it."""
        return swing(np.array(self.times), np.reshape(self.colours, (-1, 2))[:, 0], self.sent(), self.sizes())

    @property
    def _interval(self) -> float:
        return float(np.median(np.diff(self.times[-8:]))) if len(self.times) > 1 else 0.0

    def _strength(self) -> float:
        # A terminal may round a pale colour to grey.
        if self.kind is DisplayKind.TERMINAL or len(self.changes) < CHANGES_AT_FULL_STRENGTH:
            return 1.0
        enough = ENOUGH_SWING * max(self._interval / USUAL_INTERVAL_SECONDS, 1)
        return max(enough / max(self.swing()[0], enough), PALEST)


@runtime_checkable
class Tinting(Protocol):
    """A procedure that shows tints, and wants to hear when."""

    tints: Tints
