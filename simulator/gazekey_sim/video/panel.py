"""The light that a screen gives off, as a camera with a rolling shutter gathers it."""

import math

import numpy as np

from gazekey.common.arrays import Array
from gazekey_sim.video.laptops import Laptop

BACKLIGHT_HZ, MAINS_HZ = 220, 100
RISE_TIME_CONSTANTS = 2.2  # from 10% to 90%
SETTLED_TIME_CONSTANTS = 8
METERING_SECONDS = 0.067  # exposure and white balance answer two frames late
HEAD_SHARE = 0.6  # of the picture's height
TICK_SECONDS = 0.0005
LUMA = np.array([0.07, 0.72, 0.21])
BANDS = np.array([0.125, 0.375, 0.625, 0.875])[:, None]  # of the panel, which change one after another


class Panel:
    """Colours are linear BGR, where 1 is the screen's white."""

    def __init__(self, laptop: Laptop) -> None:
        self._laptop = laptop
        self._changes: list[tuple[float, Array]] = []  # when, and by how much
        self._colour = np.zeros(3)

    def change(self, time: float, asked: Array) -> None:
        grey = asked @ LUMA
        colour = grey + self._laptop.gamut * (asked - grey)
        self._changes.append((time, colour - self._colour))
        self._colour = colour

    def gathered(self, end: float, shutter_seconds: float) -> Array:
        """For each row from the head's top to its bottom: the screen's colour, then the room's ripple."""
        laptop = self._laptop
        ticks = max(round(shutter_seconds / TICK_SECONDS), 1)
        rows = 1 + round(HEAD_SHARE * laptop.readout_seconds / TICK_SECONDS)
        times = end - TICK_SECONDS * np.arange(ticks + rows - 1.5, 0, -1)
        light = np.zeros((len(times) + 1, 4))
        light[1:, :3] = self._lagging(
            times - BANDS * laptop.scan_seconds, laptop.panel_seconds / RISE_TIME_CONSTANTS
        )
        light[1:, :3] *= 1 + laptop.backlight_ripple * np.sin(2 * np.pi * BACKLIGHT_HZ * times)[:, None]
        light[1:, 3] = 1 + laptop.mains_ripple * np.sin(2 * np.pi * MAINS_HZ * times)
        total = light.cumsum(axis=0)
        return np.asarray((total[ticks:] - total[:-ticks]).clip(0) / ticks)

    def adapted_to(self, time: float) -> Array:
        """The colour that the camera's exposure and white balance have made up for."""
        colour, metered = self._colour, time - METERING_SECONDS
        for changed, by in reversed(self._changes):
            time_constants = max(metered - changed, 0) / self._laptop.adapting_seconds
            if time_constants > SETTLED_TIME_CONSTANTS:
                break
            colour = colour - by * math.exp(-time_constants)
        return colour

    def _lagging(self, times: Array, time_constant: float) -> Array:
        """The mean over the bands, which are the rows of `times`."""
        colour = self._colour
        for changed, by in reversed(self._changes):
            if changed < times[-1, 0] - SETTLED_TIME_CONSTANTS * time_constant:
                break
            colour = colour - np.exp(np.minimum(changed - times, 0) / time_constant).mean(0)[:, None] * by
        return colour
