"""Rows of a label, the real figure and the simulated one."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from pathlib import Path
from typing import TypeAlias

import numpy as np

from gazekey.auth.challenge.freshness import ALPHA
from gazekey.common.arrays import Array
from gazekey.continuous.light import RESPONSIVE_LUX
from gazekey.recordings.recording import Recording
from gazekey.recordings.write import write_recording
from gazekey_eval.measures.freshness import evaluate_freshness
from gazekey_sim.people.pupil import steady_pupil_mm
from gazekey_sim.realism import measures
from gazekey_sim.realism.people import pupils
from gazekey_sim.realism.sets import DOTS, FIRST_COMPARED, READING, REMOTE, SIMULATED_PEOPLE, Side, Twins
from gazekey_sim.traits import Traits

Rows: TypeAlias = Iterator[tuple[str, str, str]]

MEASURES: dict[Twins, Callable[[Recording], dict[str, float]]] = {
    READING: measures.of_reading,
    DOTS: measures.of_dots,
    REMOTE: measures.of_tracking,
}
LUX = (1, 10, 100, 1000, 10_000)  # each stands for the decade around it
ADULT_AGES = (18, 70)
LEAST_PUPIL_SAMPLES, LEAST_SLOPE_SAMPLES = 5, 30
ADDED_NOISES_DEG = ((0.0, 0.0), (1.2, 2.0), (2.1, 3.3))


def movements(data: Path, fitted: bool) -> Rows:
    for twins, measure in MEASURES.items():
        real, simulated = (
            [measure(side.read(entry.file)) for entry in side.of(twins.visits[0])]
            for side in twins.sides(data, fitted)
        )
        yield f"**{twins.task.capitalize()}, `{twins.tracker}`**", f"{len(real)} people", f"{len(simulated)}"
        for name in real[0]:
            yield name, _spread(each[name] for each in real), _spread(each[name] for each in simulated)


def pupil_against_light(folder: Path, fitted: bool) -> Rows:
    real = list(pupils(folder, fitted=fitted))
    ages = enumerate(np.linspace(*ADULT_AGES, SIMULATED_PEOPLE).tolist(), 0 if fitted else FIRST_COMPARED)
    simulated = [Traits.of(person, 0).aged(age) for person, age in ages]
    yield "**Pupil against light**", f"{len(real)} people", f"{len(simulated)}"
    for level in LUX:
        near = (mm[abs(np.log10(lux / level)) < 0.5] for lux, mm in real)
        yield (
            f"At {level:,} lux, mm",
            _spread(np.median(each) for each in near if len(each) >= LEAST_PUPIL_SAMPLES),
            _spread(steady_pupil_mm(traits, np.array(level)) for traits in simulated),
        )
    low, high = RESPONSIVE_LUX
    lit = [(lux[kept], mm[kept]) for lux, mm in real if (kept := (lux > low) & (lux < high)).any()]
    lit = [each for each in lit if len(each[0]) >= LEAST_SLOPE_SAMPLES]
    # Simulated people meet the same lights, since the slope depends on where they lie.
    twins = [(lux, steady_pupil_mm(traits, lux)) for traits, (lux, _) in zip(simulated, cycle(lit))]
    yield f"Fall for each e-fold from {low:g} to {high:,g} lux, %", _falls(lit), _falls(twins)


def _falls(people: list[tuple[Array, Array]]) -> str:
    return _spread(-100 * np.polyfit(np.log(lux), np.log(mm), 1)[0] for lux, mm in people)


def jumps_to_accept(data: Path, fitted: bool) -> Rows:
    real, simulated = DOTS.sides(data, fitted)
    with tempfile.TemporaryDirectory() as folder:
        files = [entry.file for entry in real.of(DOTS.visits[0])], _written(simulated, Path(folder))
        yield "**Jumps to accept: median, and failed attempts**", "", ""
        for noise in ADDED_NOISES_DEG:
            results = (evaluate_freshness(each, np.array(noise), 0, ALPHA, 0) for each in files)
            first, second = (f"{r.median_jumps:g}, {r.false_rejects} of {r.attempts}" for r in results)
            yield "With {}, {} deg of noise added".format(*noise), first, second


def _written(side: Side, folder: Path) -> list[Path]:
    files = [folder / f"{number}.csv" for number in range(len(side.entries))]
    for file, entry in zip(files, side.entries, strict=True):
        write_recording(file, side.read(entry.file))
    return files


def _spread(values: Iterable[float | Array]) -> str:
    """The median person, then the 10th and 90th percentiles."""
    figures = np.nanquantile(np.array(list(values)), (0.5, 0.1, 0.9))
    digits = max(0, 2 - int(np.floor(np.log10(max(figures[0], 0.1)))))
    return "{} ({}-{})".format(*(f"{each:.{digits}f}" for each in figures))
