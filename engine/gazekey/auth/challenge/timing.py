"""When the dot jumps and when the eyes are read. Fixed before an attempt's first draw."""

from dataclasses import dataclass

import numpy as np

from gazekey.common.arrays import Array

# Seconds.
FASTEST_PACE = 0.4  # real recordings have one jump a second, so nothing faster is risked
WINDOW = 0.15  # two frames at 15 a second
SETTLING = 0.1  # from the middle of a slowish saccade to a steady eye
EARLIEST = 0.35  # that a window opens: by then real eyes at a tracker have arrived
LATEST = 0.8  # twice the fastest pace
# A window may run into the next dot by the eyes' shortest reaction, and by as much again
# for the display's and the camera's delay, which are part of every measured reaction.
OVERLAP = 0.2
LONGEST_OVERLAP = 0.3  # for somebody whose quick reactions are slower than that
LEAVING = 0.07  # from the last frame of a still eye to the middle of its saccade
SHORTEST_TIMED_JUMP_DEG = 3


@dataclass(frozen=True)
class Timing:
    """Seconds after a jump."""

    opens: float = EARLIEST
    overlap: float = OVERLAP

    @classmethod
    def for_reactions(cls, reactions: Array) -> "Timing":
        quick, slow = np.quantile(reactions, (0.15, 0.75))
        opens = np.clip(slow + SETTLING, EARLIEST, LATEST)
        return cls(float(opens), float(np.clip(quick - LEAVING, OVERLAP, LONGEST_OVERLAP)))

    @property
    def closes(self) -> float:
        return self.opens + WINDOW

    @property
    def pace(self) -> float:
        return max(FASTEST_PACE, self.closes - self.overlap)


def settled(rows: Array) -> Array | None:
    """One reading for a window's frames. The median ignores a saccade or a lid at either end."""
    rows = np.sort(rows[np.isfinite(rows).all(axis=1)], axis=0)  # far quicker than np.median on a few rows
    return (rows[len(rows) // 2] + rows[(len(rows) - 1) // 2]) / 2 if len(rows) else None


def reaction(time: Array, gaze: Array, jump: Array) -> float | None:
    """When the gaze had covered half of `jump`. `time` counts from the jump and starts about there."""
    seen = np.isfinite(gaze).all(axis=1)
    time = time[seen]
    if np.hypot(*jump) < SHORTEST_TIMED_JUMP_DEG or not (time < 0.15).any():
        return None
    progress = gaze[seen] @ jump / (jump @ jump)
    progress -= np.median(progress[time < 0.15])
    past = np.flatnonzero((progress[1:] > 0.5) & (progress[:-1] <= 0.5) & (time[1:] > 0.1))
    return float(np.interp(0.5, progress[past[0] :][:2], time[past[0] :][:2])) if len(past) else None
