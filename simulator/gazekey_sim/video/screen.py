"""A laptop's screen: all that a simulated person gets to see."""

import math
from collections.abc import Callable

import numpy as np
import simpy

from gazekey.common.arrays import Array
from gazekey.common.stimulus import Area, Dot, Stimulus, Tint
from gazekey_sim.video.room_light import GAMMA, Glow

FOURTEEN_INCH = Area(310, 174)
BEZEL_MM = 8  # from the camera down to the screen
DISPLAY_DELAY = 0.017  # one refresh
REFRESH_HZ = 60
PANEL_SECONDS = 0.01  # to change colour
ADAPTING_SECONDS = 1.0  # of a camera's exposure and white balance


class Screen:
    """Whoever is in `viewers` is called each time the dot moves, and `spies` at any change."""

    def __init__(
        self, env: simpy.Environment, area: Area = FOURTEEN_INCH, *, aside_mm: float = 0, lag: float = 0
    ) -> None:
        """`aside_mm` is from the camera. `lag` is how much later than usual the tints show today."""
        self.env = env
        self.area = area
        self._aside_mm, self._lag = aside_mm, lag
        self._texts: list[tuple[float, str]] = []
        self._tints: list[tuple[float, Array]] = []
        self.viewers: list[Callable[[Dot], None]] = []
        self.spies: list[Callable[[Stimulus], None]] = []
        self.history: list[tuple[float, Dot]] = []

    def show(self, stimulus: Stimulus, after: float = 0.0) -> None:
        delay = after + DISPLAY_DELAY
        if isinstance(stimulus, Tint):  # the engine times these finely, so the wait for a refresh matters
            delay += self._lag + math.remainder(-self.env.now, 1 / REFRESH_HZ)
        self.env.timeout(delay).callbacks.append(lambda _: self._light_up(stimulus))

    def relayed(self, seconds: float) -> "Screen":
        """This screen as a machine that watches it passes it on, that much later."""
        late = Screen(self.env, self.area, aside_mm=self._aside_mm)
        self.spies.append(
            lambda stimulus: self.env.timeout(seconds).callbacks.append(lambda _: late._light_up(stimulus))
        )
        return late

    def _light_up(self, stimulus: Stimulus) -> None:
        for spy in self.spies:
            spy(stimulus)
        if isinstance(stimulus, str):
            self._texts.append((self.env.now, stimulus))
        elif isinstance(stimulus, Tint):
            self._tints.append((self.env.now, (np.array(stimulus[::-1]) / 255) ** GAMMA))
        elif isinstance(stimulus, Dot):
            self.history.append((self.env.now, stimulus))
            for viewer in self.viewers:
                viewer(stimulus)

    @property
    def now(self) -> float:
        """Seconds since the sitting began."""
        return float(self.env.now)

    def dot_at(self, time: float) -> Dot | None:
        return next((dot for shown, dot in reversed(self.history) if shown <= time), None)

    def tint_at(self, time: float) -> Tint:
        colour = next((colour for shown, colour in reversed(self._tints) if shown <= time), np.zeros(3))
        return Tint(*(round(255 * share ** (1 / GAMMA)) for share in colour[::-1]))

    def text_at(self, time: float) -> str:
        return next((text for shown, text in reversed(self._texts) if shown <= time), "")

    def glow(self, shutter_seconds: float) -> Glow:
        """During an exposure that ends now. Without a tint the screen is dark."""
        colour, lately = map(self._mean_colour, (shutter_seconds + PANEL_SECONDS, ADAPTING_SECONDS))
        return Glow(colour, lately, self.locate(Dot(0, 0)), math.prod(self.area))

    def degrees(self, dot: Dot, distance_mm: float) -> complex:
        """From the screen's centre: right + up * 1j."""
        return complex(dot.x * self.area.width_mm, dot.y * self.area.height_mm) * 90 / (np.pi * distance_mm)

    def locate(self, dot: Dot) -> Array:
        """In camera coordinates, where the viewer's right is the picture's left."""
        centre = BEZEL_MM + FOURTEEN_INCH.height_mm / 2
        across = self._aside_mm - dot.x * self.area.width_mm / 2
        return np.array([across, centre - dot.y * self.area.height_mm / 2, 0])

    def _mean_colour(self, seconds: float) -> Array:
        total, start, end = np.zeros(3), self.env.now - seconds, self.env.now
        for shown, colour in reversed(self._tints):
            total += colour * (end - max(shown, start))
            if (end := shown) <= start:
                break
        return total / seconds
