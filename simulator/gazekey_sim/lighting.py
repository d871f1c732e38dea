"""The light that reaches the eyes as time passes. `light` is how a room looks to a camera."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, TypeAlias

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey_sim.scenario_file import Between

Amount: TypeAlias = Annotated[float, Between(0, 1_000_000)]

CLOUD_SECONDS = np.array([47.0, 130.0, 410.0, 1500.0])
SUNRISE_HOUR, DAYLIGHT_HOURS = 6, 14


@dataclass(frozen=True)
class Schedule:
    """Pairs of seconds and level. The first level holds before them, and the last after."""

    points: Annotated[tuple[tuple[Amount, Amount], ...], Between(1, 10_000)]
    ramp: bool = False  # else each level holds until the next
    repeat_seconds: Amount = 0.0

    def __post_init__(self) -> None:
        if any(later[0] <= earlier[0] for earlier, later in pairwise(self.points)):
            raise BadInputError("the times of its points must increase.")

    def at(self, time: Array) -> Array:
        times, levels = np.transpose(self.points)
        time = time.clip(0) % self.repeat_seconds if self.repeat_seconds else time
        if self.ramp:
            return np.asarray(np.interp(time, times, levels))
        return np.asarray(levels.take(np.searchsorted(times, time, "right") - 1, mode="clip"), float)


Level: TypeAlias = Amount | Schedule


@dataclass(frozen=True)
class Lighting:
    """Lux are measured at the eyes."""

    room_lux: Level = 60.0
    lamp_lux: Level = 0.0  # a lamp at the side, which the light sensor sees only in part
    beam_lux: Level = 0.0  # aimed at the eyes; the light sensor sees none of it
    daylight_lux: Amount = 0.0  # at noon under a clear sky
    start_hour: Annotated[float, Between(0, 24)] = 9.0
    backlight: Annotated[float, Between(0, 1)] | Schedule = 1.0
    white_screen_lux: Amount = 70.0
    lamp_share_sensed: Annotated[float, Between(0, 10)] = 0.8

    def __post_init__(self) -> None:
        if isinstance(self.backlight, Schedule) and max(level for _, level in self.backlight.points) > 1:
            raise BadInputError("backlight must stay between 0 and 1.")

    def screen_brightness(self, time: Array, content: Array) -> Array:
        """From 0 to 1, for a picture of mean brightness `content`."""
        return np.asarray(content * _at(self.backlight, time))

    def at_eyes(self, time: Array, content: Array) -> Array:
        aimed = _at(self.lamp_lux, time) + _at(self.beam_lux, time)
        screen = self.white_screen_lux * self.screen_brightness(time, content)
        return np.asarray(self._room(time) + aimed + screen)

    def at_sensor(self, time: Array) -> Array:
        return np.asarray(self._room(time) + self.lamp_share_sensed * _at(self.lamp_lux, time))

    def _room(self, time: Array) -> Array:
        seconds = time + 3600 * self.start_hour
        sun = np.sin(np.pi * ((seconds / 3600 - SUNRISE_HOUR) % 24 / DAYLIGHT_HOURS)).clip(0)
        clouds = np.sin(2 * np.pi * seconds[:, None] / CLOUD_SECONDS).sum(axis=1)
        return np.asarray(_at(self.room_lux, time) + self.daylight_lux * sun * (0.7 + 0.3 * np.tanh(clouds)))


def _at(level: Level, time: Array) -> Array:
    return level.at(time) if isinstance(level, Schedule) else np.full(len(time), float(level))
