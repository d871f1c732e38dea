"""What lasts about a person, and what changes from one sitting to the next."""

from dataclasses import dataclass

import numpy as np

from gazekey.arrays import Array
from gazekey_sim.light import Light


@dataclass(frozen=True)
class Traits:
    face: int  # a number in the roster
    reaction_seconds: float  # median, from a jump to the start of the saccade
    saccade_gain: float  # below 1: the first saccade falls short
    saccade_seconds_per_degree: float  # the main sequence's slope
    blinks_per_second: float
    lapse_chance: float  # of being late for a jump
    head_share: float  # how much of a gaze shift the head takes
    sway: float  # 1 is typical
    lid_mm_per_radian: float

    @classmethod
    def of(cls, person: int) -> "Traits":
        rng = np.random.default_rng([person, 1])
        return cls(
            face=person,
            reaction_seconds=0.195 * rng.lognormal(0, 0.1),
            saccade_gain=rng.normal(0.94, 0.025),
            saccade_seconds_per_degree=0.0024 * rng.lognormal(0, 0.15),
            blinks_per_second=0.18 * rng.lognormal(0, 0.5),
            lapse_chance=0.015 * rng.lognormal(0, 0.6),
            head_share=rng.uniform(0, 0.3),
            sway=rng.lognormal(0, 0.35),
            lid_mm_per_radian=rng.uniform(6.5, 11),
        )


@dataclass(frozen=True)
class Sitting:
    position: Array  # of the eyes, in camera coordinates
    turn: Array  # the head at rest, as a rotation vector in degrees
    squint_mm: float
    light: Light

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Sitting":
        return cls(
            position=rng.uniform((-60, -50, 470), (60, 30, 650)),
            turn=rng.normal((4, 0, 0), (4, 5, 3)),
            squint_mm=rng.normal(0, 0.3),
            light=Light.indoors(rng),
        )
