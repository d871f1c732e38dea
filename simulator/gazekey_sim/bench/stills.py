"""Rendered stills for `evaluate stills` to be timed on."""

import csv
from pathlib import Path

from gazekey_sim.realism.stills import photograph
from gazekey_sim.traits import Traits

COLUMNS = ("person", "visit", "order", "file", "target_x", "target_y", "width_mm", "height_mm")


def write_visits(folder: Path, count: int) -> None:
    folder.mkdir()
    with (folder / "targets.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(COLUMNS)
        for number in range(count):
            visit = photograph(Traits.of(0), number, folder)
            for order, still in enumerate(visit.stills):
                across, down = (1 + still.dot.x) / 2, (1 - still.dot.y) / 2
                table.writerow((visit.person, visit.name, order, still.file.name, across, down, *visit.area))
