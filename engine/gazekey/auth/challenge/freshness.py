"""The replay bound.

Target c is drawn with known chances π, and the response y scores

    e = f(y | c) / Σ π(c') f(y | c').

If y does not depend on c, e has mean 1 whatever f is. The product of the steps' e is then a
martingale, and by Ville's inequality it ever reaches 1/α with probability at most α.
"""

import math
import secrets
from collections import deque
from collections.abc import Callable
from enum import StrEnum, unique
from typing import NamedTuple, TypeAlias

import numpy as np

from gazekey.auth.challenge.response import ResponseModel
from gazekey.auth.challenge.targets import TargetPool
from gazekey.common.arrays import Array

ALPHA = 1e-5
USUAL_JUMPS = 14  # after the starting dot
MAX_JUMPS = 28  # real eyes behind glare need this many
RISING_SHARE = 0.4  # past the usual jumps, the evidence must be this share of the way that would pass in time
FORGIVENESS = 0.05  # the share of the evidence that a step cannot lose


@unique
class DrawKind(StrEnum):
    """Attempt files keep each kind's draws under its name, so a draw with a new meaning takes a new one."""

    DOT = "dot"
    FACE_DELAY = "face-delay"
    TINT_WAIT = "tint-wait"
    FACE_WAIT = "face-wait"
    ROUTE = "route"


Chooser: TypeAlias = Callable[[Array, DrawKind], int]


def choose_secretly(chances: Array, kind: DrawKind) -> int:
    return secrets.SystemRandom().choices(range(len(chances)), chances.tolist())[0]


def choose_with(rng: np.random.Generator) -> Chooser:
    """For experiments that must repeat. The service never uses it."""
    return lambda chances, _: int(np.searchsorted(chances.cumsum(), rng.random() * chances.sum(), "right"))


class _Draw(NamedTuple):
    target: int
    chances: Array
    jumps: Array


class FreshnessTest:
    """Draws and scores, so that both use the very same chances. Steps are scored in order, once.

    The gaze may be read in several ways, each with a row of `noise_deg`. Their e are mixed in shares that
    earlier steps have set, so the mean stays 1.
    """

    def __init__(
        self, pool: TargetPool, noise_deg: Array, alpha: float = ALPHA, choose: Chooser = choose_secretly
    ) -> None:
        self.evidence = 0.0  # the log of the product
        self.scored = 0
        self._pool, self._choose = pool, choose
        self._needed = -math.log(alpha)
        self._most_per_step = math.log(pool.weights.sum() / pool.weights.min())
        self._models = [ResponseModel(pool.degrees, noise) for noise in np.reshape(noise_deg, (-1, 2))]
        self._shares = np.full(len(self._models), 1 / len(self._models))
        self._unscored: deque[_Draw] = deque()
        self._last: int | None = None

    @property
    def margin(self) -> float:
        return self.evidence - self._needed

    @property
    def passed(self) -> bool:
        return self.evidence >= self._needed

    @property
    def failed(self) -> bool:
        """Even perfect steps could no longer pass, or earn the jumps beyond the usual ones."""
        steps_so_far = max(self.scored, USUAL_JUMPS + 1)
        rising = RISING_SHARE * self._needed * steps_so_far / (MAX_JUMPS + 1)
        return not (
            self._best_after(steps_so_far) >= rising and self._best_after(MAX_JUMPS + 1) >= self._needed
        )

    @property
    def can_draw(self) -> bool:
        return self.scored + len(self._unscored) <= MAX_JUMPS

    def draw(self) -> int:
        chances = self._pool.chances_after(self._last)
        target = self._choose(chances, DrawKind.DOT)
        self._unscored.append(_Draw(target, chances, self._pool.jumps_from(self._last)))
        self._last = target
        return target

    def score(self, gaze: Array | None, *, may_gain: bool = True) -> None:
        """Score the oldest open step. Missing data scores e = 1; capping e only lowers its mean."""
        target, chances, jumps = self._unscored.popleft()
        self.scored += 1
        if gaze is None or not np.isfinite(gaze).all():
            return
        readings, scores = np.reshape(gaze, (-1, 2)), []
        for model, reading in zip(self._models, readings, strict=True):
            comparison = model.compare(reading, jumps)
            densities = comparison.densities
            scores.append(FORGIVENESS + (1 - FORGIVENESS) * densities[target] / (chances @ densities))
            model.learn(comparison, target)
        mixed = self._shares @ scores
        self._shares = self._shares * scores / mixed
        self.evidence += math.log(mixed if may_gain else min(mixed, 1))

    def _best_after(self, steps: int) -> float:
        return self.evidence + (steps - self.scored) * self._most_per_step
