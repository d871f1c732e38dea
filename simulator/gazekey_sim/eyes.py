"""A pair of eyes: saccades, microsaccades and blinks. Rendered video and trackers both watch these."""

import math
import random
from collections.abc import Generator
from typing import NamedTuple, TypeAlias

import numpy as np
import simpy

from gazekey.common.arrays import Array
from gazekey.common.stimulus import Dot
from gazekey_sim.people.habits import ATTENTIVE, Habits
from gazekey_sim.people.saccade import SETTLING_SECONDS, Saccade, kinds, model, path, place_in
from gazekey_sim.traits import Traits
from gazekey_sim.video.screen import Screen

Process: TypeAlias = Generator[simpy.Event, object, None]

CORRECTED_BEYOND_DEG = 0.8
FIRST_DOT_DELAY = 0.05  # a dot that appears takes longer to find than one that jumps
REST_SECONDS = 0.15  # the least between a microsaccade and any other
MICROSACCADE_DEG = 0.25  # on each axis
GLANCE_DEG = 5.0  # away from a dot, on each axis
GLANCE_AFTER_SECONDS, GLANCE_SECONDS = (0.1, 0.5), (0.2, 0.6)
SHUT_AT_CLOSURE = 0.45  # no sensor sees past such lids
BLINK_PHASES, BLINK_CLOSURES = (0, 0.3, 0.45, 1), (0, 1, 1, 0)


class Blink(NamedTuple):
    start: float
    seconds: float


class Eyes:
    """They keep their past, so a sensor may ask about any moment up to now."""

    def __init__(
        self, env: simpy.Environment, traits: Traits, rng: np.random.Generator, place: complex = 0
    ) -> None:
        self.env, self.traits, self._rng = env, traits, rng
        self.chance = random.Random(int(rng.integers(2**63)))  # quicker than NumPy for single draws
        self._shapes = np.array(traits.saccade_shape).reshape(3, -1)
        self._saccades = [Saccade(env.now - 10, 1, place, 0j, self._shapes[0, 1:])]
        self._blinks = [Blink(env.now - 10, 1)]
        self._next_blink = env.now + self._pause(traits.blinks_per_second)
        self._dots_seen = self._chasing = 0
        self.habits = ATTENTIVE

    @classmethod
    def before(
        cls,
        screen: Screen,
        distance_mm: float,
        traits: Traits,
        rng: np.random.Generator,
        habits: Habits = ATTENTIVE,
    ) -> "Eyes":
        """Eyes that follow the screen's dot, from wherever the prompt was."""
        prompt = screen.degrees(Dot(*rng.uniform(-0.6, 0.6, 2).tolist()), distance_mm)
        eyes = cls(screen.env, traits, rng, prompt)
        eyes.habits = habits
        screen.viewers.append(lambda dot: eyes.notice(screen.degrees(dot, distance_mm)))
        return eyes

    def gaze(self, time: float) -> complex:
        last = next(each for each in reversed(self._saccades) if each.start <= time)
        if time > last.start + last.seconds + SETTLING_SECONDS:
            return last.origin + last.jump
        return place_in(last, time)

    def closure(self, time: float) -> float:
        """1 is shut."""
        self._blink_until(time)
        last = next(each for each in reversed(self._blinks) if each.start <= time)
        phase = (time - last.start) / last.seconds
        return float(np.interp(phase, BLINK_PHASES, BLINK_CLOSURES)) if phase < 1 else 0.0

    def trace(self, time: Array) -> tuple[Array, Array]:
        """Gaze and closure. What lies before the last time is then forgotten, so memory stays flat."""
        self._blink_until(time[-1])
        gaze = path(self._saccades, time)
        start, seconds = np.transpose(self._blinks)
        which = np.searchsorted(start, time, "right") - 1
        closure = np.interp((time - start[which]) / seconds[which], BLINK_PHASES, BLINK_CLOSURES)
        del self._blinks[: which[-1]]
        del self._saccades[: sum(each.start <= time[-1] for each in self._saccades) - 1]
        return gaze, closure

    def saccade(self, aim: complex) -> Saccade:
        """Starts now, and lands near `aim`."""
        origin = self.gaze(self.env.now)
        wanted = aim - origin
        gain = self.chance.gauss(self.traits.saccade_gain, 0.045)
        return self._move(origin, wanted * gain + self.scatter(0.03 * abs(wanted)))

    def look(self, aim: complex, seconds: float) -> Process:
        """A saccade, then a fixation of that length."""
        saccade = self.saccade(aim)
        yield from self._fixate(self.env.now + saccade.seconds + seconds, self._chasing)

    def notice(self, dot: complex) -> None:
        """A dot has appeared, and the eyes will go after it."""
        self._dots_seen += 1
        self.env.process(self._chase(dot, self._dots_seen))

    def scatter(self, spread: float) -> complex:
        return complex(self.chance.gauss(0, spread), self.chance.gauss(0, spread))

    def _chase(self, dot: complex, number: int) -> Process:
        delay = self.traits.reaction_seconds * self.chance.lognormvariate(0, 0.13)
        if self.chance.random() < self.traits.lapse_chance:
            delay += self.chance.uniform(0.15, 0.7)
        yield self.env.timeout(delay + FIRST_DOT_DELAY * (number == 1))
        if self._happens(self.habits.miss_chance):
            return
        self._chasing = max(self._chasing, number)
        aim = dot + self.scatter(math.hypot(self.traits.aim_scatter_deg, self.habits.aim_deg))
        yield from self._reach(aim, number)
        if self._happens(self.habits.leave_chance):
            yield self.env.timeout(self.chance.uniform(*GLANCE_AFTER_SECONDS))
            yield from self._reach(aim + self.scatter(GLANCE_DEG), number)
            yield self.env.timeout(self.chance.uniform(*GLANCE_SECONDS))
            yield from self._reach(aim, number)
        if self._chasing == number:
            yield from self._fixate(math.inf, number)

    def _reach(self, aim: complex, chasing: int) -> Process:
        """A saccade and its corrections, unless a newer dot takes over."""
        while self._chasing == chasing:
            saccade = self.saccade(aim)
            if abs(aim - saccade.origin - saccade.jump) < CORRECTED_BEYOND_DEG:
                return
            yield self.env.timeout(saccade.seconds + 0.13 * self.chance.lognormvariate(0, 0.3))

    def _happens(self, chance: float) -> bool:
        return chance > 0 and self.chance.random() < chance

    def _fixate(self, until: float, chasing: int) -> Process:
        """Microsaccades keep returning to where the last saccade landed."""
        landing = self._saccades[-1].origin + self._saccades[-1].jump
        rate = self.traits.microsaccades_per_second
        while self.env.now + (wait := REST_SECONDS + self._pause(rate)) < until - REST_SECONDS:
            yield self.env.timeout(wait)
            if self._chasing != chasing:
                return
            origin = self.gaze(self.env.now)
            self._move(origin, landing - origin + self.scatter(MICROSACCADE_DEG))
        if until < math.inf:
            yield self.env.timeout(until - self.env.now)

    def _move(self, origin: complex, jump: complex) -> Saccade:
        scatter = model()["scatter"]
        shape = np.dot(kinds(jump), self._shapes) + self._rng.standard_normal(len(scatter)) @ scatter
        seconds = self.traits.saccade_seconds(abs(jump)) * math.exp(shape[0])
        self._saccades.append(Saccade(self.env.now, seconds, origin, jump, shape[1:]))
        return self._saccades[-1]

    def _blink_until(self, time: float) -> None:
        while self._next_blink <= time:
            seconds = self.traits.blink_seconds * self.chance.lognormvariate(0, 0.2)
            self._blinks.append(Blink(self._next_blink, seconds))
            self._next_blink += seconds + self._pause(self.traits.blinks_per_second)

    def _pause(self, per_second: float) -> float:
        return self.chance.expovariate(per_second) if per_second > 0 else math.inf
