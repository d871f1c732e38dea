"""What one frame tells the state machines."""

from dataclasses import dataclass, field
from enum import Flag, auto

import numpy as np

from gazekey.arrays import Array

CUES = 7


class Need(Flag):
    """What to measure in a frame. The face is tracked in every one."""

    TRACK = 0
    GAZE = auto()
    FACE = auto()


@dataclass(frozen=True)
class Sample:
    """`cues` are degrees, right and up: the iris against the eyeball's centre (x, y), the iris against
    the eye's corners (x, y), the upper lid (y), and the head's turn (x, y). The first two are gaze
    before calibration."""

    time: float
    track: int | None = None  # None without a face
    distance_mm: float = 550.0
    turn: Array = field(default_factory=lambda: np.zeros(2))
    brightness: float = 128.0  # of the face, 0-255
    cues: Array | None = None  # None in a blink, or if not asked for
    embedding: Array | None = None
