"""Each real set of recordings, and its simulated twin: the same task, tracker, length and visits."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from gazekey.recordings.cuts import thin
from gazekey.recordings.recording import Recording
from gazekey_eval.readers.manifest import Entry
from gazekey_eval.readers.read import read_recording
from gazekey_sim.people.wander import Wander
from gazekey_sim.realism.people import entries
from gazekey_sim.tracker import FILTER_SECONDS, Tracker
from gazekey_sim.world import REMOTE_TRACKER, record

SIMULATED_PEOPLE = 100
FIRST_COMPARED = 1000  # the simulated people below this served in fitting
# Each visit's day and sitting.
VISITS = {
    "r2s1": (0, 0),
    "r2s2": (0, 1),
    "r3s1": (1, 0),
    "r1s1": (0, 0),
    "r1s2": (0, 1),
    "1": (0, 0),
    "2": (0, 1),
}


@dataclass(frozen=True)
class Side:
    entries: list[Entry]
    read: Callable[[Path], Recording]

    def of(self, visit: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.visit == visit]


@dataclass(frozen=True)
class Twins:
    source: str
    task: str
    tracker: str
    seconds: float
    visits: tuple[str, ...]
    noisier: bool = False  # both sides, as the default tracker would have seen them

    def sides(self, data: Path, fitted: bool) -> tuple[Side, Side]:
        """The real one, then the simulated."""
        real = entries(data, self.source, fitted=fitted)
        real = [entry for entry in real if entry.task == self.task] or real
        people = [str(number + (0 if fitted else FIRST_COMPARED)) for number in range(SIMULATED_PEOPLE)]
        made_up = [
            Entry(person, visit, self.task, Path(person, visit)) for person in people for visit in self.visits
        ]
        if self.noisier:
            return Side(real, partial(_noisier, read_recording)), Side(
                made_up, partial(_noisier, self._simulate)
            )
        return Side(real, read_recording), Side(made_up, self._simulate)

    def _simulate(self, name: Path) -> Recording:
        day, sitting = VISITS[name.name]
        tracker = Tracker.PRESETS[self.tracker]
        return record(int(name.parent.name), day, self.task, self.seconds, tracker=tracker, sitting=sitting)


def _noisier(read: Callable[[Path], Recording], file: Path) -> Recording:
    tracker, rng = REMOTE_TRACKER, np.random.default_rng(zlib.crc32("/".join(file.parts[-2:]).encode()))
    recording = thin(read(file), tracker.rate_hz)
    noise = Wander(tracker.noise_seconds, tracker.rate_hz, 2, rng, FILTER_SECONDS).take(len(recording.time))
    # The engine would have had the mean of two eyes.
    return replace(recording, gaze=recording.gaze + tracker.noise_deg / np.sqrt(2) * noise[:, None])


READING = Twins("gazebase", "reading", "eyelink1000", 60, ("r2s1", "r2s2", "r3s1"))
NOISIER_READING = replace(READING, noisier=True)
SLOWER_READING = Twins("bioeye", "reading", "eyelink250", 60, ("r1s1", "r1s2"))
DOTS = Twins("bioeye", "dots", "eyelink250", 100, ("r1s1",))
REMOTE = Twins("tobii120", "browsing", "tobii120", 50, ("1", "2"))  # its people search, or type by gaze
