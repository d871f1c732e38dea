"""How quickly each surface starts and paints."""

import os
from typing import NamedTuple

import numpy as np

from desktop.sitting import START_SECONDS

MOST_SECONDS_TO_FIRST_DOT = 0.4
COLUMNS = (
    "Surface",
    "Tries",
    "Key to first dot",
    "Key to camera",
    "Models",
    "Paint",
    "Slowest paint",
    "Paints",
    "Load",
)


class Row(NamedTuple):
    tries: int
    to_dot: float  # less the camera's start
    to_camera: float
    loading: float  # meanwhile the camera starts
    paints: list[float]
    load: float


class Timings:
    def __init__(self):
        self.rows = {}

    def add(self, surface, tries, pressed_at, sitting):
        to_dot = sitting.first_dot_at - pressed_at - START_SECONDS
        to_camera, loading = sitting.opened_at - pressed_at, sitting.first_asked_at - sitting.opened_at
        self.rows[surface] = Row(tries, to_dot, to_camera, loading, sitting.paints, os.getloadavg()[0])

    def table(self):
        lines = [COLUMNS, ["---"] * len(COLUMNS)]
        for name, row in self.rows.items():
            seconds = row.to_dot, row.to_camera, row.loading, np.median(row.paints), max(row.paints)
            times = [f"{1000 * each:.0f} ms" for each in seconds]
            lines.append([name, row.tries, *times, len(row.paints), f"{row.load:.1f}"])
        return "".join(f"| {' | '.join(map(str, cells))} |\n" for cells in lines)
