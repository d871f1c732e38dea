"""A person before a screen: eyes that chase the dot, blinks, and a head that is never still."""

from collections.abc import Generator
from typing import TypeAlias

import numpy as np
import simpy

from gazekey.arrays import Array
from gazekey.stimulus import Dot
from gazekey_sim.faces.render import Posture
from gazekey_sim.screen import Screen
from gazekey_sim.traits import Sitting, Traits

Process: TypeAlias = Generator[simpy.Event, object, None]

SACCADE_BASE_SECONDS = 0.025
FIXATION_SCATTER_DEG = 0.4
CORRECTED_BEYOND_DEG = 0.8
FIRST_DOT_DELAY = 0.05  # a dot that appears takes longer to find than one that jumps
BLINK_SECONDS = 0.2
READING_SECONDS = 0.9
HEAD_TICK = 0.02
HEAD_LAG_SECONDS = 0.25
SWAY_SECONDS = 1.5
# Pitch, yaw and roll in degrees; x, y, z and the lids in millimetres.
SWAY = np.array([0.9, 0.9, 0.5, 2.0, 1.2, 3.0, 0.15])
HEAD_TURNS = {"left": (0, -1, 0), "right": (0, 1, 0), "up": (-0.7, 0, 0), "down": (0.7, 0, 0)}


class Person:
    def __init__(self, screen: Screen, traits: Traits, sitting: Sitting, rng: np.random.Generator) -> None:
        self._env, self._screen, self._traits, self._sitting, self._rng = (
            screen.env,
            screen,
            traits,
            sitting,
            rng,
        )
        self._mm_per_degree = sitting.position[2] * np.pi / 180
        self._centre = screen.locate(Dot(0, 0))
        self._from = self._to = screen.locate(Dot(*rng.uniform(-0.6, 0.6, 2)))  # wherever the prompt was
        self._saccade_start, self._saccade_seconds = -1.0, SACCADE_BASE_SECONDS
        self._dots_seen = self._chasing = 0
        self._blink_start = -1.0
        self._head = np.zeros(len(SWAY))
        self._a_little = rng.uniform(9, 20)  # degrees
        screen.viewers.append(self._notice)
        self._env.process(self._blink())
        self._env.process(self._move_head())

    @property
    def gaze(self) -> Array:
        """The point on the screen, in camera coordinates."""
        phase = min((self._env.now - self._saccade_start) / self._saccade_seconds, 1)
        return np.asarray(self._from + (self._to - self._from) * phase**3 * (10 - 15 * phase + 6 * phase**2))

    def posture(self) -> Posture:
        phase = (self._env.now - self._blink_start) / BLINK_SECONDS
        return Posture(
            position=self._sitting.position + self._head[3:6],
            turn=self._sitting.turn + self._head[:3],
            looking_at=self.gaze,
            blink=float(np.interp(phase, (0, 0.3, 0.45, 1), (0, 1, 1, 0))),
            squint_mm=self._sitting.squint_mm + self._head[6],
            lid_mm_per_radian=self._traits.lid_mm_per_radian,
        )

    def _notice(self, dot: Dot) -> None:
        self._dots_seen += 1
        self._env.process(self._chase(self._screen.locate(dot), self._dots_seen))

    def _chase(self, target: Array, number: int) -> Process:
        delay = self._traits.reaction_seconds * self._rng.lognormal(0, 0.13)
        if self._rng.random() < self._traits.lapse_chance:
            delay += self._rng.uniform(0.15, 0.7)
        yield self._env.timeout(delay + FIRST_DOT_DELAY * (number == 1))
        self._chasing = max(self._chasing, number)
        aim = target + self._scatter(FIXATION_SCATTER_DEG * self._mm_per_degree)
        while self._chasing == number:
            self._saccade(aim)
            if np.linalg.norm(aim - self._to) < CORRECTED_BEYOND_DEG * self._mm_per_degree:
                return
            yield self._env.timeout(self._saccade_seconds + 0.13 * self._rng.lognormal(0, 0.3))

    def _saccade(self, aim: Array) -> None:
        self._from = self.gaze
        jump = aim - self._from
        length = float(np.linalg.norm(jump))
        gain = self._rng.normal(self._traits.saccade_gain, 0.045)
        self._to = self._from + jump * gain + self._scatter(0.03 * length)
        self._saccade_start = self._env.now
        degrees = length / self._mm_per_degree
        self._saccade_seconds = SACCADE_BASE_SECONDS + self._traits.saccade_seconds_per_degree * degrees

    def _scatter(self, spread_mm: float) -> Array:
        return np.append(self._rng.normal(0, spread_mm, 2), 0)

    def _blink(self) -> Process:
        while True:
            yield self._env.timeout(self._rng.exponential(1 / self._traits.blinks_per_second))
            self._blink_start = self._env.now
            yield self._env.timeout(BLINK_SECONDS)

    def _move_head(self) -> Process:
        spread = SWAY * self._traits.sway
        sway = self._rng.normal(0, spread)
        self._head = sway.copy()
        memory = np.exp(-HEAD_TICK / SWAY_SECONDS)
        while True:
            sway = memory * sway + self._rng.normal(0, spread * np.sqrt(1 - memory**2))
            goal = sway.copy()
            goal[:3] += self._wanted_turn()
            self._head += (goal - self._head) * HEAD_TICK / HEAD_LAG_SECONDS
            yield self._env.timeout(HEAD_TICK)

    def _wanted_turn(self) -> Array:
        """Part of the way to where the eyes are, and wherever the screen's text says."""
        x, y, _ = (self.gaze - self._centre) / self._mm_per_degree
        words = self._screen.text_at(self._env.now - READING_SECONDS).split()
        asked = [turn for word, turn in HEAD_TURNS.items() if word in words]
        return np.asarray(
            self._traits.head_share * np.array([y, -x, 0]) + self._a_little * np.sum(asked, axis=0)
        )
