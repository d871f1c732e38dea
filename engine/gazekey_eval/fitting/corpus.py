"""The recordings that the model is fitted on, and the folds of their people."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.default import LEAST_SACCADES
from gazekey.continuous.filters import gaussian_filter1d
from gazekey.continuous.shapes import Shapes, describe
from gazekey.continuous.trace import even_trace
from gazekey.continuous.traits import measure
from gazekey.recordings.cuts import cut, thin
from gazekey.recordings.recording import Recording
from gazekey_eval.readers.manifest import Entry, read_manifest
from gazekey_eval.readers.read import read_recording

FOLDS = 5
# Sets of one population give one person the same number.
POPULATIONS = {"gazebase": "texas", "bioeye": "texas", "tobii120": "empathy"}
# Each recording is also thinned to these rates, and then drawn this often, against 1 for itself.
THINNED = {500: 0.1, 250: 0.2, 120: 0.1, 60: 0.07}
NOISY_SETS = ("tobii120",)  # the others get noisy copies
NOISES_DEG = {"some noise": (0.015, 0.05), "much noise": (0.05, 0.15)}
NOISY_COPIES = [(500, "some noise"), (500, "much noise"), (120, "much noise"), (60, "much noise")]
NOISE_MEMORY_S = (0.0002, 0.003)  # from white to well filtered
NOISY_S = 16.0


@dataclass(frozen=True)
class Example:
    source: str  # the set
    entry: Entry
    rate_hz: float
    share: float  # 1 unless a copy
    saccade_times: Array
    shapes: Shapes
    ticks: tuple[Array, Array]
    added_noise: str = ""  # of `NOISES_DEG`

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
    """The recording, and its thinned copies."""
    recording = read_recording(entry.file)
    slower = [(thin(recording, hz), share) for hz, share in THINNED.items() if hz < 0.9 * recording.rate_hz]
    for version, share in [(recording, 1.0), *slower]:
        yield from _described(source, entry, version, share)


def noisy_examples_of(source: str, entry: Entry) -> Iterator[Example]:
    """Stretches of a quiet recording, as noisy trackers would have shown them. Training never draws them."""
    if source in NOISY_SETS:
        return
    recording = read_recording(entry.file)
    random = np.random.default_rng(list(f"{source} {entry.person} {entry.visit} {entry.task}".encode()))
    for hz, noise in NOISY_COPIES:
        start = recording.time[0] + random.random() * max(0, np.ptp(recording.time) - NOISY_S)
        part = cut(recording, start, start + NOISY_S)
        part = thin(part, hz) if hz < 0.9 * recording.rate_hz else part
        white = random.standard_normal(part.gaze.shape)
        jitter = gaussian_filter1d(white, random.uniform(*NOISE_MEMORY_S) * part.rate_hz)
        size = np.exp(random.uniform(*np.log(NOISES_DEG[noise])))
        noisy = replace(part, gaze=part.gaze + size * jitter / jitter.std())
        yield from (replace(each, added_noise=noise) for each in _described(source, entry, noisy, share=0))


def _described(source: str, entry: Entry, recording: Recording, share: float) -> Iterator[Example]:
    trace = even_trace(recording)
    times, shapes = describe(trace)
    if len(times) >= LEAST_SACCADES:
        yield Example(source, entry, trace.rate_hz, share, times, shapes, measure(recording, trace, True))
