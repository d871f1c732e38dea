"""What lasts about a person, and what changes from one day or sitting to the next."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey_sim.people.saccade import LONG_DEG, SHORT_DEG, model
from gazekey_sim.video.room_light import Light


class Spread(NamedTuple):
    """Standard deviations of the logarithm, or of the value itself where the typical one is 0."""

    typical: float
    people: float
    days: float = 0.0
    sittings: float = 0.0  # within one day


SPREADS = {
    "reaction_seconds": Spread(0.195, 0.1, 0.03, 0.03),
    "saccade_gain": Spread(0.94, 0.025, 0.008, 0.008),
    "aim_scatter_deg": Spread(0.39, 0.4, 0.1, 0.15),
    "lapse_chance": Spread(0.015, 0.9, 0.2, 0.2),
    "fixation_seconds": Spread(0.205, 0.085, 0.02, 0.03),
    "reading_step_deg": Spread(2.75, 0.15, 0.03, 0.07),
    "regression_chance": Spread(0.15, 0.4, 0.1, 0.15),
    "microsaccades_per_second": Spread(1.2, 0.4, 0.1, 0.15),
    "drift_deg": Spread(0.105, 0.22, 0.06, 0.07),
    "blinks_per_second": Spread(0.18, 0.65, 0.15, 0.35),
    "blink_seconds": Spread(0.2, 0.15, 0.05, 0.05),
    "sway": Spread(1, 0.35),
    "dark_pupil_mm": Spread(8.2, 0.085, 0.015, 0.02),
    "half_pupil_lux": Spread(10, 0.7, 0.15, 0.15),
    "pupil_delay_seconds": Spread(0.26, 0.12, 0.03),
    "narrowing_seconds": Spread(0.35, 0.2, 0.05),
    "widening_seconds": Spread(2.2, 0.3, 0.1),
    "pupil_unrest": Spread(0.065, 0.25, 0.1, 0.15),
    "pupil_difference": Spread(0, 0.033, 0.008, 0.01),
    "eye_offset_x_deg": Spread(0, 3.0, 0.2, 0.1),
    "eye_offset_y_deg": Spread(0, 1.1, 0.15, 0.08),
    "tracking_noise": Spread(1, 0.27, 0.08, 0.08),
}
ODDNESS = 0.3  # some days and sittings are unusual in every way at once
# With these the simulated error rates meet those of the fitted people.
SHAPE_SCALES = {"people": 1.0, "days": 0.9, "sittings": 0.8}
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
    saccade_shape: tuple[float, ...]  # for each of `saccade.kinds`: log slowness, then the wobble
    aim_scatter_deg: float  # how far from a dot the eyes are content to rest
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
        return cls(face=person, **typical, **_saccade_traits(model()["mean"])).varied(rng, "people")

    def varied(self, rng: np.random.Generator, between: str) -> "Traits":
        """`between` is people, days or sittings."""
        size = 1.0 if between == "people" else rng.lognormal(0, ODDNESS)
        draws = zip(SPREADS.items(), rng.normal(0, size, len(SPREADS)).tolist(), strict=True)
        moved = self._moved({name: draw * getattr(spread, between) for (name, spread), draw in draws})
        durations = np.log([self.saccade_seconds(SHORT_DEG), self.saccade_seconds(LONG_DEG)])
        change = rng.normal(0, size * SHAPE_SCALES[between], len(model()[between])) @ model()[between]
        return replace(moved, **_saccade_traits(np.r_[durations, self.saccade_shape] + change))

    def saccade_seconds(self, degrees: float) -> float:
        return self.saccade_base_seconds + self.saccade_seconds_per_degree * degrees

    def aged(self, age: float) -> "Traits":
        older = self._moved({name: rate * (age - self.age) for name, rate in AGEING.items()})
        return replace(older, age=age)

    def tired(self, fatigue: float) -> "Traits":
        """0 is rested, and 1 is the end of a very long day."""
        return self._moved({name: full * fatigue for name, full in FATIGUE.items()})

    def toward(self, other: "Traits", share: float, names: Iterable[str]) -> "Traits":
        """The named traits moved that share of the way to another's, as by an imitator."""
        mixed: dict[str, Any] = {}
        for name in names:
            value = np.dot((1 - share, share), [getattr(self, name), getattr(other, name)]).tolist()
            mixed[name] = tuple(value) if isinstance(value, list) else value
        return replace(self, **mixed)

    def _moved(self, changes: dict[str, float]) -> "Traits":
        moved: dict[str, Any] = {}
        for name, by in changes.items():
            signed = name in SPREADS and not SPREADS[name].typical
            moved[name] = getattr(self, name) + by if signed else getattr(self, name) * math.exp(by)
        return replace(self, **moved)


def _saccade_traits(fitted: Array) -> dict[str, Any]:
    """From the form in which they are fitted: the log durations of two saccades, then the shape."""
    short, long = np.exp(fitted[:2]).tolist()
    slope = min(max((long - short) / (LONG_DEG - SHORT_DEG), short / 50), short / (SHORT_DEG + 1))
    return {
        "saccade_base_seconds": short - slope * SHORT_DEG,
        "saccade_seconds_per_degree": slope,
        "saccade_shape": tuple(fitted[2:].tolist()),
    }


@dataclass(frozen=True)
class Sitting:
    position: Array  # of the eyes, in camera coordinates
    turn: Array  # the head at rest, as a rotation vector in degrees
    squint_mm: float
    light: Light
    first_time: bool = False  # the person has never seen a login

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Sitting":
        return cls(
            position=rng.uniform((-60, -50, 470), (60, 30, 650)),
            turn=rng.normal((4, 0, 0), (4, 5, 3)),
            squint_mm=rng.normal(0, 0.3),
            light=Light.indoors(rng),
        )
