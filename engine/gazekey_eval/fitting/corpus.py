"""The recordings that the model is fitted on, and the folds of their people."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gazekey.common.arrays import Array
from gazekey.continuous.default import LEAST_SACCADES
from gazekey.continuous.shapes import Shapes, describe
from gazekey.continuous.trace import even_trace
from gazekey.continuous.traits import measure
from gazekey.recordings.cuts import thin
from gazekey_eval.readers.manifest import Entry, read_manifest
from gazekey_eval.readers.read import read_recording

FOLDS = 5
# Sets of one population give one person the same number.
POPULATIONS = {"gazebase": "texas", "bioeye": "texas", "tobii120": "empathy"}
# Each recording is also thinned to these rates, and then drawn this often, against 1 for itself.
THINNED = {500: 0.1, 250: 0.2, 120: 0.1, 60: 0.07}


@dataclass(frozen=True)
class Example:
    source: str  # the set
    entry: Entry
    rate_hz: float
    share: float  # 1 unless thinned
    saccade_times: Array
    shapes: Shapes
    ticks: tuple[Array, Array]

    @property
    def person(self) -> str:
        return person_of(self.source, self.entry)


def person_of(source: str, entry: Entry) -> str:
    return f"{POPULATIONS[source]}/{entry.person}"


def read_sets(data: Path) -> dict[str, list[Entry]]:
    return {source: read_manifest(data / source / "manifest.csv") for source in POPULATIONS}


def deal_folds(sets: dict[str, list[Entry]]) -> dict[str, int]:
    """Each person's fold. People are dealt in turn, set by set, so that every set is spread evenly."""
    people = (sorted({person_of(source, entry) for entry in entries}) for source, entries in sets.items())
    in_order = dict.fromkeys(person for group in people for person in group)
    return {person: turn % FOLDS for turn, person in enumerate(in_order)}


def examples_of(source: str, entry: Entry) -> Iterator[Example]:
    recording = read_recording(entry.file)
    slower = [(thin(recording, hz), share) for hz, share in THINNED.items() if hz < 0.9 * recording.rate_hz]
    for version, share in [(recording, 1.0), *slower]:
        trace = even_trace(version)
        times, shapes = describe(trace)
        if len(times) >= LEAST_SACCADES:
            yield Example(source, entry, trace.rate_hz, share, times, shapes, measure(version, trace, True))
