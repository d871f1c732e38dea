"""How a person answers the arrow and the smiling dot. All but the smile's size is assumed."""

import math

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.stimulus import NO_SMILE
from gazekey_sim.traits import SPREADS, Traits
from gazekey_sim.video.screen import Screen

KNOWN_CUE_SECONDS = 0.45  # median; a cue that comes in every login is recognised at a glance
READING_SECONDS = 0.9  # if it comes with words
A_LITTLE_DEG = (9, 20)
FIRST_TIME_SECONDS, FIRST_TIME_DEG = (1.5, 3.0), (4, 12)
NOD_SHARE = 0.7  # of a turn to the side
PATIENCE_SECONDS = 1.0  # before somebody who sees no full cue does half as much again
MOST_TURN_DEG, MOST_SMILE = 30.0, 2.2
SMILE_SPREAD = 0.8  # of its logarithm; with a median of 1, as the London set's smiles measure
INSTRUCTIONS = {"head", "chin", "smile"}
LINE_MM, LINE_BELOW_MM, FIXATIONS = 60, 30, 5  # of a hint


class _Move:
    """One cue's effect: a direction, times an effort that grows while the cue is not full."""

    def __init__(self, usual: float, most: float) -> None:
        self.effort, self.direction = 0.0, (0.0, 0.0)
        self.usual, self._most = usual, most
        self._asked, self._due = self.direction, math.inf

    def heed(self, now: float, asked: tuple[float, float], delay: float, *, is_full: bool) -> None:
        if asked != self._asked:
            self._asked, self._due = asked, now + delay
        if now < self._due:
            return
        if self.direction != asked:
            self.direction, self.effort = asked, self.usual
        elif not is_full:
            self.effort = min(1.5 * self.effort, self._most)
        self._due = now + PATIENCE_SECONDS


class Moves:
    """Call `tick` often. People see only the screen."""

    def __init__(self, screen: Screen, traits: Traits, rng: np.random.Generator, *, first_time: bool) -> None:
        self._screen, self._first_time = screen, first_time
        slowness = traits.reaction_seconds / SPREADS["reaction_seconds"].typical
        self._heeds_after = KNOWN_CUE_SECONDS * slowness * rng.lognormal(0, 0.2)
        self._reading_seconds = rng.uniform(*FIRST_TIME_SECONDS) if first_time else READING_SECONDS
        self._turn = _Move(rng.uniform(*(FIRST_TIME_DEG if first_time else A_LITTLE_DEG)), MOST_TURN_DEG)
        self._smile = _Move(min(rng.lognormal(0, SMILE_SPREAD), MOST_SMILE), MOST_SMILE)
        self._chin = _Move(self._turn.usual, MOST_TURN_DEG)
        self._words, self._read_until = "", -math.inf

    @property
    def turn(self) -> Array:
        """Pitch, yaw and roll in degrees."""
        right, up = np.multiply(self._turn.direction, self._turn.effort)
        return np.array([NOD_SHARE * (self._chin.effort - up), right, 0])

    @property
    def smile(self) -> float:
        relaxes = "Relax" in self._words and self._screen.now < self._read_until
        return 0.0 if relaxes else self._smile.direction[0] * self._smile.effort

    @property
    def reading_mm(self) -> tuple[float, float, float]:
        """How far from the dot a first-time user's eyes are, in camera coordinates."""
        left = (self._read_until - self._screen.now) / self._reading_seconds
        if not (self._first_time and 0 < left < 0.9):
            return 0, 0, 0
        return LINE_MM * (int(left / 0.9 * FIXATIONS) / (FIXATIONS - 1) - 0.5), LINE_BELOW_MM, 0

    def tick(self) -> None:
        now = self._screen.now
        if (words := self._screen.text_at(now)) != self._words:
            self._words = words
            is_instruction = not INSTRUCTIONS.isdisjoint(words.lower().split())
            self._read_until = now + self._reading_seconds if is_instruction else -math.inf
        guide, smile = self._screen.guide_at(now), self._screen.smile_at(now)
        if "Lower your chin" in words:  # and then it stays down
            self._heed(self._chin, (0.0, -1.0), 0)
        if "smile broadly" in words and self._smile.direction[0]:  # then it is at least a usual one
            self._smile.effort = max(self._smile.effort, 1.0)
        self._heed(self._turn, (guide.x, guide.y), guide.share)
        self._heed(self._smile, (float(smile != NO_SMILE), 0.0), smile.share)

    def _heed(self, move: _Move, asked: tuple[float, float], share: float) -> None:
        now, is_new = self._screen.now, self._first_time and not move.effort
        delay = self._reading_seconds if is_new else max(self._heeds_after, self._read_until - now)
        move.heed(now, asked, delay, is_full=share >= 1)
