"""The light on a face during one sitting: the room's, and the screen's."""

from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from gazekey.common.arrays import Array

GAMMA = 2.2
SHUTTER_LUX_SECONDS = 4.0
ROOM_LUX, SCREEN_NITS = (80, 500), (120, 300)


class Shutter(NamedTuple):
    """One exposure. Whatever moves during it is smeared, and leans."""

    closes: float
    seconds: float
    readout_seconds: float  # from the picture's top to its bottom


@dataclass(frozen=True)
class Glow:
    """The screen's light at one moment. Colours are linear BGR, where 1 is the screen's white."""

    colour: Array = field(default_factory=lambda: np.zeros(3))
    lately: Array = field(default_factory=lambda: np.zeros(3))  # what the camera has adapted to
    centre: Array = field(default_factory=lambda: np.zeros(3))  # in camera coordinates
    area_mm2: float = 0.0
    rows: Array | None = None  # from the head's top to its bottom: `colour`, then the room's ripple
    shutter: Shutter | None = None


@dataclass(frozen=True)
class Light:
    level: float = 1.0  # 1 is a well-exposed picture; less is darker and noisier
    lamp: tuple[float, float, float] = (0.0, 0.0, -1.0)  # the direction toward it
    lamp_share: float = 0.0  # the rest comes from all around
    tint: tuple[float, float, float] = (1.0, 1.0, 1.0)  # BGR
    wall_colour: tuple[float, ...] = (205.0, 205.0, 205.0)
    lux: float = 200.0  # on the face. A camera's own gain hides most of a change in it.
    screen_nits: float = 200.0
    longest_shutter_seconds: float = 1 / 30

    @classmethod
    def indoors(cls, rng: np.random.Generator) -> "Light":
        """An ordinary room: one lamp or window up to 70 degrees aside, warm or cool."""
        aside, above = np.radians(rng.uniform((-70, 0), (70, 45)))
        warmth = rng.uniform(-0.08, 0.08)
        return cls(
            level=rng.uniform(0.55, 1.05),
            lamp=(np.sin(aside) * np.cos(above), -np.sin(above), -np.cos(aside) * np.cos(above)),
            lamp_share=rng.uniform(0.15, 0.5),
            tint=(1 - warmth, 1, 1 + warmth),
            wall_colour=tuple(rng.uniform(90, 215) + rng.uniform(-15, 15, 3)),
            lux=float(np.exp(rng.uniform(*np.log(ROOM_LUX)))),
            screen_nits=rng.uniform(*SCREEN_NITS),
        )

    @property
    def shutter_seconds(self) -> float:
        return min(SHUTTER_LUX_SECONDS / self.lux, self.longest_shutter_seconds)

    def shade(self, normals: Array, place: Array, glow: Glow) -> Array:
        """The BGR factor, after the camera's gamma, for surfaces at `place` that face along `normals`."""
        way = glow.centre - place
        distance = float(np.linalg.norm(way))
        share = self.screen_nits * glow.area_mm2 * abs(way[2]) / distance**3 / self.lux
        toward = np.array([self.lamp, way / distance], np.float32)
        direct, facing = np.maximum(toward @ normals.reshape(-1, 3).T, 0)
        room = (1 - self.lamp_share + 1.3 * self.lamp_share * direct) ** GAMMA
        gain = np.power(self.tint, GAMMA) / (1 + share * glow.lately)
        rows = np.append(glow.colour, 1)[None] if glow.rows is None else glow.rows
        rows = cv2.resize(rows, (4, len(normals)))
        colours = np.stack([gain * rows[:, 3:], gain * share * rows[:, :3]], axis=1).astype(np.float32)
        lit = np.column_stack([room, facing]).astype(np.float32).reshape(len(rows), -1, 2) @ colours
        return np.asarray(lit ** (1 / GAMMA)).reshape(normals.shape)
