"""Smooth pursuit: eyes that can follow a gliding dot. They answer a jump as all eyes do."""

import numpy as np
import simpy

from gazekey_sim.eyes import Eyes, Process
from gazekey_sim.traits import Traits

GLIDE_DEG = 1.5  # a shorter step is seen as motion
STEP_SECONDS = 0.04  # over which the eyes spread one step
CATCH_UP_DEG = 1.0
STOPPED_SECONDS = 0.3
# Chosen from the usual ranges for healthy adults, not fitted to recordings.
GAINS, LAGS_SECONDS = (0.75, 0.98), (0.07, 0.15)


class PursuingEyes(Eyes):
    """They repeat the dot's motion late and a little short, and make up the rest with saccades."""

    def __init__(
        self, env: simpy.Environment, traits: Traits, rng: np.random.Generator, place: complex = 0
    ) -> None:
        super().__init__(env, traits, rng, place)
        lasting = np.random.default_rng([traits.face, 4])
        self.gain, self.lag_seconds = lasting.uniform(*GAINS), lasting.uniform(*LAGS_SECONDS)
        self._dot, self._moved_at = complex(np.inf), env.now
        self._pursuit: int | None = None
        self._times, self._travel = [env.now], [0j]

    def gaze(self, time: float) -> complex:
        since = next(each.start for each in reversed(self._saccades) if each.start <= time)
        return super().gaze(time) + self._travelled(time) - self._travelled(since)

    def notice(self, dot: complex) -> None:
        step, self._dot, self._moved_at = dot - self._dot, dot, self.env.now
        if abs(step) > GLIDE_DEG:
            super().notice(dot)
            return
        start = max(self.env.now + self.lag_seconds, self._times[-1])
        self._times += [start, max(start, self.env.now + self.lag_seconds + STEP_SECONDS)]
        self._travel += [self._travel[-1], self._travel[-1] + self.gain * step]
        if self._pursuit != self._dots_seen:
            self._pursuit = self._chasing = self._dots_seen = self._dots_seen + 1  # ends the fixation
            self.env.process(self._pursue(self._pursuit))

    def _travelled(self, time: float) -> complex:
        return (
            self._travel[-1]
            if time >= self._times[-1]
            else complex(np.interp(time, self._times, self._travel))
        )

    def _pursue(self, number: int) -> Process:
        while True:
            yield self.env.timeout(self.traits.reaction_seconds * self.chance.lognormvariate(0, 0.13))
            if self._dots_seen != number:
                return
            if self.env.now - self._moved_at > STOPPED_SECONDS:
                super().notice(self._dot)
                return
            aim = self._dot - (self._travel[-1] - self._travelled(self.env.now))
            if abs(aim - self.gaze(self.env.now)) > CATCH_UP_DEG:
                self.saccade(aim)
