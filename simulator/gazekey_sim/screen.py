"""A laptop's screen: all that a simulated person gets to see."""

from collections.abc import Callable

import numpy as np
import simpy

from gazekey.arrays import Array
from gazekey.stimulus import Area, Dot

FOURTEEN_INCH = Area(310, 174)
BEZEL_MM = 8  # from the camera down to the screen
DISPLAY_DELAY = 0.017  # one refresh


class Screen:
    """Whoever is in `viewers` is called each time the dot moves."""

    def __init__(self, env: simpy.Environment, area: Area = FOURTEEN_INCH) -> None:
        self.env = env
        self.area = area
        self._texts: list[tuple[float, str]] = []
        self.viewers: list[Callable[[Dot], None]] = []
        self.history: list[tuple[float, Dot]] = []

    def show(self, stimulus: Dot | str, after: float = 0.0) -> None:
        self.env.timeout(after + DISPLAY_DELAY).callbacks.append(lambda _: self._light_up(stimulus))

    def _light_up(self, stimulus: Dot | str) -> None:
        if isinstance(stimulus, str):
            self._texts.append((self.env.now, stimulus))
            return
        self.history.append((self.env.now, stimulus))
        for viewer in self.viewers:
            viewer(stimulus)

    def text_at(self, time: float) -> str:
        return next((text for shown, text in reversed(self._texts) if shown <= time), "")

    def degrees(self, dot: Dot, distance_mm: float) -> complex:
        """From the screen's centre: right + up * 1j."""
        return complex(dot.x * self.area.width_mm, dot.y * self.area.height_mm) * 90 / (np.pi * distance_mm)

    def locate(self, dot: Dot) -> Array:
        """In camera coordinates, where the viewer's right is the picture's left."""
        centre = BEZEL_MM + FOURTEEN_INCH.height_mm / 2
        return np.array([-dot.x * self.area.width_mm / 2, centre - dot.y * self.area.height_mm / 2, 0])
