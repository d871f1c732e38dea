"""What is known of a screen, and of the eye before it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:  # commands build a Screen from their options, and their help should load no NumPy
    from gazekey.common.arrays import Array

Pair: TypeAlias = tuple[float, float]
# All but degrees run right and down from the top left corner; "norm" is a fraction of the screen.
Unit: TypeAlias = Literal["deg", "px", "mm", "norm"]

# What a user may state. The lower bounds catch metres and centimetres.
SIDE_MM, SIDE_PX, DISTANCE_MM = (40, 20_000), (16, 50_000), (100, 20_000)


@dataclass(frozen=True)
class Screen:
    """As much as is known of a flat screen, with the eye square before its centre."""

    size_mm: Pair | None = None
    size_px: Pair | None = None
    distance_mm: float | None = None

    @classmethod
    def stated(cls, size_mm: object = None, size_px: object = None, distance_mm: object = None) -> "Screen":
        """From a file's own words, in which a zero or anything else unusable means unknown."""
        return cls(_pair(size_mm), _pair(size_px), _length(distance_mm))

    def over(self, other: "Screen") -> "Screen":
        return Screen(
            self.size_mm or other.size_mm,
            self.size_px or other.size_px,
            self.distance_mm or other.distance_mm,
        )

    def lacks(self, unit: Unit) -> list[str]:
        """The options still needed to turn this unit into degrees."""
        known = {
            "--screen-mm": self.size_mm,
            "--screen-px": self.size_px or unit != "px",
            "--distance-mm": self.distance_mm,
        }
        return [] if unit == "deg" else [option for option, value in known.items() if not value]

    def describe(self) -> str:
        sizes = {"mm": self.size_mm, "pixels": self.size_px}
        known = " and ".join(f"{size[0]:g} x {size[1]:g} {unit}" for unit, size in sizes.items() if size)
        return f"a screen of {known}, {self.distance_mm:.0f} mm away"

    def to_degrees(self, positions: "Array", unit: Unit) -> None:
        """Converts an array of (..., 2) in place."""
        import numpy as np

        from gazekey.recordings.angles import project

        extent = np.array({"px": self.size_px, "mm": self.size_mm, "norm": (1, 1)}[unit])
        assert self.size_mm is not None
        assert self.distance_mm is not None
        project(positions, extent / 2, extent / self.size_mm * self.distance_mm)


def _length(value: object) -> float | None:
    try:
        length = float(str(value))
    except ValueError:
        return None
    return length if 1e-3 <= length <= 1e6 else None


def _pair(value: object) -> Pair | None:
    if not isinstance(value, list | tuple) or len(value) != 2:
        return None
    width, height = map(_length, value)
    return (width, height) if width and height else None
