"""What a file holds, which may not be angles yet."""

from dataclasses import dataclass, field, replace

import numpy as np

from gazekey.common.arrays import Array
from gazekey.recordings.geometry import Screen, Unit
from gazekey.recordings.recording import Recording


@dataclass(frozen=True)
class Trace:
    format: str
    samples: Recording  # but with gaze and target in `unit`
    unit: Unit = "deg"
    screen: Screen = field(default_factory=Screen)
    geometry: str = "the file holds angles"  # how degrees were reached, or why they were not

    def in_degrees(self, given: Screen) -> "Trace":
        """Converts the arrays in place if the file and the user together describe the screen."""
        if self.unit == "deg":
            return self
        screen = given.over(self.screen)
        if lacking := screen.lacks(self.unit):
            why = f"the file does not describe the screen fully; angles need {', '.join(lacking)}"
            return replace(self, screen=screen, geometry=why)
        for positions in (self.samples.gaze, self.samples.target):
            if positions is not None:
                screen.to_degrees(positions, self.unit)
        return replace(self, unit="deg", screen=screen, geometry=screen.describe())


def assemble(time: Array, gaze: Array, pupil: Array | None = None, *, pupil_in_mm: bool = False) -> Recording:
    """Takes gaze as rows of x, y for each eye in turn, and gives missing data its one form, NaN."""
    gaze = gaze.reshape(len(time), -1, 2)
    lost = np.isnan(gaze[..., 0]) | np.isnan(gaze[..., 1])
    gaze[lost] = np.nan
    present = ~lost.all(axis=0)
    if pupil is not None and not pupil.size:
        pupil = None
    if pupil is not None:
        pupil[pupil <= 0] = np.nan
        measured = ~np.isnan(pupil).all(axis=0)
        present |= measured
        pupil = pupil if measured.any() else None
    if present.any() and not present.all():  # columns for an eye that was never tracked
        gaze, pupil = gaze[:, present], None if pupil is None else pupil[:, present]
    return Recording(time, gaze, pupil, pupil_in_mm and pupil is not None)
