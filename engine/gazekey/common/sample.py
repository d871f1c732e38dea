"""What one frame tells the state machines."""

from dataclasses import dataclass, field
from enum import Flag, auto
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array

GAZE_FEATURES = 9


class Need(Flag):
    """What to measure in a frame. The face is tracked in every one."""

    TRACK = 0
    GAZE = auto()
    FACE = auto()
    COLOUR = auto()
    RELIEF = auto()  # with GAZE only
    STREAMS = auto()  # Ma et al.'s networks


class Relief(NamedTuple):
    """Degrees that the head has turned sideways since the key frame."""

    turned: float
    by_nose: float  # the same, from only that parallax which no bent sheet could have


@dataclass(frozen=True)
class Sample:
    """`gaze_features` are degrees, right and up:

    0, 1  the iris's edge against the eyeball's centre, which is gaze before calibration
    2, 3  the iris model's estimate against the eyeball's centre
    4, 5  the iris model's estimate against the eye's corners
    6     the upper lid against the eyeball's centre
    7, 8  the head's turn
    """

    time: float
    track: int | None = None  # None without a face
    distance_mm: float = 550.0
    turn: Array = field(default_factory=lambda: np.zeros(2))
    brightness: float = 128.0  # of the face, 0-255
    gaze_features: Array | None = None  # None in a blink, or if not asked for
    has_glare: bool = False  # on an eye; with `gaze_features`
    embedding: Array | None = None
    confidence: float = np.inf  # log odds that the mesh lies on a face
    colour: Array | None = None  # as `vision.colour` gives it; None from a colourless camera
    iris_mm: float | None = (
        None  # both irises against the face, toward the picture's right; with `gaze_features`
    )
    relief: Relief | None = None
    smile_mm: float | None = None  # as `vision.mouth` gives it
