"""A person before a screen: eyes that chase the dot, blinks, and a head that is never still."""

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.stimulus import Dot
from gazekey_sim.eyes import Process
from gazekey_sim.faces.render import Posture
from gazekey_sim.people.habits import ATTENTIVE, Habits
from gazekey_sim.people.moves import Moves
from gazekey_sim.people.pupil import steady_pupil_mm
from gazekey_sim.people.pursuit import PursuingEyes
from gazekey_sim.traits import Sitting, Traits
from gazekey_sim.video.screen import Screen

HEAD_TICK = 0.02
HEAD_LAG_SECONDS = 0.25
SWAY_SECONDS = 1.5
# Pitch, yaw and roll in degrees; x, y, z and the lids in millimetres.
SWAY = np.array([0.9, 0.9, 0.5, 2.0, 1.2, 3.0, 0.15])
FIDGETING = np.array([0.9, 1.8, 0.6, 6.0, 2.0, 6.0, 0.2])
SMILE_SECONDS, SMILE_LAG_SECONDS = 2.0, 0.2  # the mean time until it may change, and how long that takes
SLIP_MM = 2.0  # of glasses down the nose: the mean over sittings
DROOP_SPREAD = 0.35  # of its logarithm, between sittings


class Person:
    def __init__(
        self,
        screen: Screen,
        traits: Traits,
        sitting: Sitting,
        rng: np.random.Generator,
        habits: Habits = ATTENTIVE,
    ) -> None:
        self._env, self._screen, self._rng = screen.env, screen, rng
        self._traits, self._sitting, self._habits = traits, sitting, habits
        self.eyes = PursuingEyes.before(screen, sitting.position[2], traits, rng, habits)
        self._head = np.zeros(len(SWAY))
        self._moves = Moves(screen, traits, rng, first_time=sitting.first_time)
        (self._mood,) = rng.spawn(1)
        self._slip_mm = self._mood.exponential(SLIP_MM)
        self._droop_mm = habits.droop_mm * self._mood.lognormal(0, DROOP_SPREAD)
        self._smile = self._wanted_smile = 0.0
        self._env.process(self._move_head())
        self._env.process(self._change_mood())

    @property
    def gaze(self) -> Array:
        """The point on the screen, in camera coordinates."""
        mm = self.eyes.gaze(self._env.now) * np.radians(self._sitting.position[2])
        return np.asarray(self._screen.locate(Dot(0, 0)) - (mm.real, mm.imag, 0) + self._moves.reading_mm)

    def posture(self) -> Posture:
        return Posture(
            position=self._sitting.position + self._head[3:6],
            turn=self._sitting.turn + self._head[:3],
            looking_at=self.gaze,
            blink=self.eyes.closure(self._env.now),
            squint_mm=self._sitting.squint_mm + self._droop_mm + self._head[6],
            lid_mm_per_radian=self._traits.lid_mm_per_radian,
            pupil_mm=float(steady_pupil_mm(self._traits, np.array(self._sitting.light.lux))),
            glasses=self._traits.glasses,
            glow=self._screen.glow(self._sitting.light.shutter_seconds),
            slip_mm=self._slip_mm,
            smile=self._smile,
        )

    def _change_mood(self) -> Process:
        while True:
            smiles = self._mood.random() < self._habits.smiling_share
            self._wanted_smile = self._mood.uniform(0.4, 1) if smiles else 0.0
            yield self._env.timeout(self._mood.exponential(SMILE_SECONDS))

    def _move_head(self) -> Process:
        spread = SWAY * self._traits.sway + FIDGETING * self._habits.fidgeting
        sway = self._rng.normal(0, spread)
        self._head = sway.copy()
        memory = np.exp(-HEAD_TICK / SWAY_SECONDS)
        while True:
            sway = memory * sway + self._rng.normal(0, spread * np.sqrt(1 - memory**2))
            self._moves.tick()
            goal = sway.copy()
            goal[:3] += self._wanted_turn()
            self._head += (goal - self._head) * HEAD_TICK / HEAD_LAG_SECONDS
            smile = max(self._wanted_smile, self._moves.smile)
            self._smile += (smile - self._smile) * HEAD_TICK / SMILE_LAG_SECONDS
            yield self._env.timeout(HEAD_TICK)

    def _wanted_turn(self) -> Array:
        """Part of the way to where the eyes are, and wherever the arrow points."""
        gaze = self.eyes.gaze(self._env.now)
        return np.asarray(self._traits.head_share * np.array([-gaze.imag, gaze.real, 0]) + self._moves.turn)
