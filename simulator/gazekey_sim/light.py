"""The room's light during one sitting."""

from dataclasses import dataclass

import numpy as np

from gazekey.arrays import Array


@dataclass(frozen=True)
class Light:
    level: float = 1.0  # 1 is a well-exposed picture; less is darker and noisier
    lamp: tuple[float, float, float] = (0.0, 0.0, -1.0)  # the direction toward it
    lamp_share: float = 0.0  # the rest comes from all around
    tint: tuple[float, float, float] = (1.0, 1.0, 1.0)  # BGR
    wall_colour: tuple[float, float, float] = (205.0, 205.0, 205.0)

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
        )

    @property
    def lux(self) -> float:
        """At the eyes. A camera's own gain hides most of a change in light."""
        return 100 * self.level**4

    def shade(self, normals: Array) -> Array:
        """The BGR factor for surfaces that face along `normals`."""
        direct = np.maximum(normals @ self.lamp, 0)[..., None]
        return np.asarray((1 - self.lamp_share + 1.3 * self.lamp_share * direct) * self.tint, np.float32)
