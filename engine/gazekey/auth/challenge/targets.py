"""The places the dot can go, and the chance of each."""

from dataclasses import dataclass

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.stimulus import Area

COLUMNS, ROWS = 11, 7
EDGE_WEIGHT = 3  # a place on the edge has fewer neighbours to be mistaken for
# Of the area's width: eyes are slow to follow tiny jumps. Two columns are a fifth, and must not be a tie.
SHORTEST_JUMP = 0.2 - 1e-9
BEZEL_MM = 8

_x, _y = np.meshgrid(np.linspace(-1, 1, COLUMNS), np.linspace(-1, 1, ROWS))
DOTS = np.column_stack([_x.ravel(), _y.ravel()])


def to_degrees(dots: Array, area: Area, distance_mm: float) -> Array:
    """From the line to the camera, supposing that the area hangs just below it."""
    half = np.array(area) / 2
    return np.asarray(np.degrees((dots * half - (0, half[1] + BEZEL_MM)) / distance_mm))


@dataclass(frozen=True)
class TargetPool:
    """The places of one attempt. Each field but the last has one row for each."""

    dots: Array
    degrees: Array
    weights: Array
    shortest_jump: float

    @classmethod
    def on_display(cls, area: Area, distance_mm: float, dots: Array = DOTS) -> "TargetPool":
        degrees = to_degrees(dots, area, distance_mm)
        on_edge = ((dots == dots.min(axis=0)) | (dots == dots.max(axis=0))).any(axis=1)
        return cls(dots, degrees, np.where(on_edge, EDGE_WEIGHT, 1.0), SHORTEST_JUMP * np.ptp(degrees[:, 0]))

    def jumps_from(self, previous: int | None) -> Array:
        origin = self.degrees.mean(axis=0) if previous is None else self.degrees[previous]
        return np.asarray(self.degrees - origin)

    def chances_after(self, previous: int | None) -> Array:
        weights = self.weights * (np.hypot(*self.jumps_from(previous).T) >= self.shortest_jump)
        weights = self.weights if previous is None else weights
        return np.asarray(weights / weights.sum())
