"""A laptop's screen: all that a simulated person gets to see."""

import math
from collections.abc import Callable

import numpy as np
import simpy

from gazekey.common.arrays import Array
from gazekey.common.stimulus import NO_GUIDE, NO_SMILE, NO_TINT, Area, Dot, Guide, Smile, Stimulus, Tint
from gazekey_sim.video.laptops import IDEAL, REFRESH_SECONDS, Laptop
from gazekey_sim.video.panel import Panel
from gazekey_sim.video.room_light import GAMMA, Glow, Shutter

FOURTEEN_INCH = Area(310, 174)
BEZEL_MM = 8  # from the camera down to the screen
DISPLAY_DELAY = 0.017  # one refresh, on a machine without faults


class Screen:
    """Whoever is in `viewers` is called each time the dot moves, and `spies` at any change."""

    def __init__(
        self,
        env: simpy.Environment,
        area: Area = FOURTEEN_INCH,
        *,
        aside_mm: float = 0,
        laptop: Laptop = IDEAL,
        rng: np.random.Generator | None = None,
    ) -> None:
        """`aside_mm` is from the camera. `rng` draws the laptop's latency and jitter."""
        self.env = env
        self.area = area
        self.delay_seconds = (  # on average
            rng.uniform(*laptop.latency_seconds) + REFRESH_SECONDS / 2 if rng else DISPLAY_DELAY
        )
        self._aside_mm, self._laptop, self._rng = aside_mm, laptop, rng
        self._panel = Panel(laptop)
        self._texts: list[tuple[float, str]] = []
        self._guides: list[tuple[float, Guide]] = []
        self._smiles: list[tuple[float, Smile]] = []
        self.tints_sent: list[float] = []
        # Each tint, with the time that a compositor reports for it. Scan-out and the panel's lag come after.
        self.presented: list[tuple[float, Tint]] = []
        self.viewers: list[Callable[[Dot], None]] = []
        self.spies: list[Callable[[Stimulus], None]] = []
        self.history: list[tuple[float, Dot]] = []

    def show(self, stimulus: Stimulus, after: float = 0.0) -> None:
        delay = after + self.delay_seconds
        if isinstance(stimulus, Tint):  # the engine times these finely, so the wait for a refresh matters
            self.tints_sent.append(self.now + after)
            delay += self._rng.uniform(0, self._laptop.jitter_seconds) if self._rng else 0
            delay += math.remainder(-self.env.now - delay, REFRESH_SECONDS)
        self.env.timeout(delay).callbacks.append(lambda _: self._light_up(stimulus))

    def relayed(self, seconds: float) -> "Screen":
        """This screen as a machine that watches it passes it on, that much later."""
        late = Screen(self.env, self.area, aside_mm=self._aside_mm, laptop=self._laptop)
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
            self.presented.append((self.env.now, stimulus))
            self._panel.change(self.env.now, (np.array(stimulus[::-1]) / 255) ** GAMMA)
        elif isinstance(stimulus, Guide):
            self._guides.append((self.env.now, stimulus))
        elif isinstance(stimulus, Smile):
            self._smiles.append((self.env.now, stimulus))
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
        return next((tint for shown, tint in reversed(self.presented) if shown <= time), NO_TINT)

    def guide_at(self, time: float) -> Guide:
        return next((guide for shown, guide in reversed(self._guides) if shown <= time), NO_GUIDE)

    def smile_at(self, time: float) -> Smile:
        return next((smile for shown, smile in reversed(self._smiles) if shown <= time), NO_SMILE)

    def text_at(self, time: float) -> str:
        return next((text for shown, text in reversed(self._texts) if shown <= time), "")

    def glow(self, shutter_seconds: float) -> Glow:
        """During an exposure that ends now. Without a tint the screen is dark."""
        rows = self._panel.gathered(self.now, shutter_seconds)
        return Glow(
            colour=rows[len(rows) // 2, :3],
            lately=self._panel.adapted_to(self.now),
            centre=self.locate(Dot(0, 0)),
            area_mm2=math.prod(self.area),
            rows=rows,
            shutter=Shutter(self.now, shutter_seconds, self._laptop.readout_seconds),
        )

    def degrees(self, dot: Dot, distance_mm: float) -> complex:
        """From the screen's centre: right + up * 1j."""
        return complex(dot.x * self.area.width_mm, dot.y * self.area.height_mm) * 90 / (np.pi * distance_mm)

    def locate(self, dot: Dot) -> Array:
        """In camera coordinates, where the viewer's right is the picture's left."""
        centre = BEZEL_MM + FOURTEEN_INCH.height_mm / 2
        across = self._aside_mm - dot.x * self.area.width_mm / 2
        return np.array([across, centre - dot.y * self.area.height_mm / 2, 0])
