"""What lasts about a person, and what changes from one day or sitting to the next."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gazekey.arrays import Array
from gazekey_sim.light import Light


class Spread(NamedTuple):
    """Standard deviations of the logarithm, or of the value itself where the typical one is 0."""

    typical: float
    people: float
    days: float = 0.0
    sittings: float = 0.0  # within one day

    def moved(self, value: float, by: float) -> float:
        return value * math.exp(by) if self.typical else value + by


SPREADS = {
    "reaction_seconds": Spread(0.195, 0.1, 0.03, 0.03),
    "saccade_gain": Spread(0.94, 0.025, 0.008, 0.008),
    "saccade_base_seconds": Spread(0.025, 0.12, 0.03, 0.02),
    "saccade_seconds_per_degree": Spread(0.0024, 0.15, 0.05, 0.04),
    "lapse_chance": Spread(0.015, 0.6, 0.2, 0.2),
    "fixation_seconds": Spread(0.2, 0.11, 0.03, 0.03),
    "reading_step_deg": Spread(3.0, 0.17, 0.05, 0.05),
    "regression_chance": Spread(0.13, 0.35, 0.1, 0.15),
    "microsaccades_per_second": Spread(0.8, 0.5, 0.15, 0.15),
    "drift_deg": Spread(0.1, 0.25, 0.1, 0.1),
    "blinks_per_second": Spread(0.18, 0.5, 0.15, 0.15),
    "blink_seconds": Spread(0.2, 0.15, 0.05, 0.05),
    "sway": Spread(1, 0.35),
    "dark_pupil_mm": Spread(6.5, 0.12, 0.03, 0.02),
    "half_pupil_lux": Spread(100, 0.6, 0.25, 0.2),
    "pupil_delay_seconds": Spread(0.26, 0.12, 0.03),
    "narrowing_seconds": Spread(0.35, 0.2, 0.05),
    "widening_seconds": Spread(2.2, 0.3, 0.1),
    "pupil_unrest": Spread(0.04, 0.3, 0.15, 0.15),
    "pupil_difference": Spread(0, 0.04, 0.012, 0.01),
    "eye_offset_x_deg": Spread(0, 1.0, 0.15, 0.15),
    "eye_offset_y_deg": Spread(0, 0.5, 0.1, 0.1),
    "tracking_noise": Spread(1, 0.25, 0.15, 0.1),
}
TYPICAL_AGE = 22  # of the people whose gaze was fitted
# The change in the logarithm for each year of age, and for full fatigue.
AGEING = {"reaction_seconds": 0.005, "saccade_seconds_per_degree": 0.002, "dark_pupil_mm": -0.006}
FATIGUE = {
    "reaction_seconds": 0.1,
    "saccade_seconds_per_degree": 0.15,
    "lapse_chance": 1.0,
    "fixation_seconds": 0.05,
    "drift_deg": 0.2,
    "blinks_per_second": 0.5,
    "blink_seconds": 0.3,
    "dark_pupil_mm": -0.08,
    "pupil_unrest": 0.5,
}


@dataclass(frozen=True)
class Traits:
    face: int  # a number in the roster
    reaction_seconds: float  # median, from a jump to the start of the saccade
    saccade_gain: float  # below 1: the first saccade falls short
    saccade_base_seconds: float  # the main sequence's intercept
    saccade_seconds_per_degree: float  # and its slope
    lapse_chance: float  # of being late for a jump
    fixation_seconds: float  # median, in reading
    reading_step_deg: float
    regression_chance: float  # of a step back in the line
    microsaccades_per_second: float  # in a long fixation
    drift_deg: float
    blinks_per_second: float
    blink_seconds: float
    head_share: float  # how much of a gaze shift the head takes
    sway: float  # 1 is typical
    lid_mm_per_radian: float
    dark_pupil_mm: float
    half_pupil_lux: float  # closes the pupil half-way
    pupil_delay_seconds: float
    narrowing_seconds: float  # time constants
    widening_seconds: float
    pupil_unrest: float  # its wandering in steady light, as a share of its size
    pupil_difference: float  # left less right, as a share
    eye_offset_x_deg: float  # left less right, as an uncalibrated tracker sees them
    eye_offset_y_deg: float
    tracking_noise: float  # 1 is typical; trackers see some eyes better than others
    age: float = TYPICAL_AGE
    glasses: bool = False

    @classmethod
    @functools.lru_cache(4096)
    def of(cls, person: int, day: int | None = None, sitting: int = 0) -> "Traits":
        """The lasting traits, or those of one sitting on one day."""
        if day is not None:
            on_day = cls.of(person).varied(np.random.default_rng([person, 2, day]), "days")
            return on_day.varied(np.random.default_rng([person, 3, day, sitting]), "sittings")
        rng = np.random.default_rng([person, 1])
        typical: dict[str, Any] = {name: spread.typical for name, spread in SPREADS.items()}
        typical |= {"head_share": rng.uniform(0, 0.3), "lid_mm_per_radian": rng.uniform(6.5, 11)}
        return cls(face=person, **typical).varied(rng, "people")

    def varied(self, rng: np.random.Generator, between: str) -> "Traits":
        """`between` is people, days or sittings."""
        return self._moved({name: rng.normal(0, getattr(each, between)) for name, each in SPREADS.items()})

    def aged(self, age: float) -> "Traits":
        older = self._moved({name: rate * (age - self.age) for name, rate in AGEING.items()})
        return replace(older, age=age)

    def tired(self, fatigue: float) -> "Traits":
        """0 is rested, and 1 is the end of a very long day."""
        return self._moved({name: full * fatigue for name, full in FATIGUE.items()})

    def toward(self, other: "Traits", share: float, names: Iterable[str]) -> "Traits":
        """The named traits moved that share of the way to another's, as by an imitator."""
        mixed = {name: (1 - share) * getattr(self, name) + share * getattr(other, name) for name in names}
        return replace(self, **mixed)

    def _moved(self, changes: dict[str, float]) -> "Traits":
        moved: dict[str, Any] = {
            name: SPREADS[name].moved(getattr(self, name), by) for name, by in changes.items()
        }
        return replace(self, **moved)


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
