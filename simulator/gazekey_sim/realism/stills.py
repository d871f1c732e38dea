"""Measures rendered people by the method of real webcam stills, and the real ones of TARGETS beside them."""

import itertools
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np
from tqdm import tqdm

from gazekey.auth.challenge.calibration import AGAINST_SKIN, calibrate
from gazekey.auth.challenge.targets import to_degrees
from gazekey.common.arrays import Array
from gazekey.common.output import existing_file
from gazekey.common.stimulus import Dot
from gazekey.models.catalogue import default_folder
from gazekey.models.networks import Networks
from gazekey_eval.measures.stills import MeasuredVisit, attempts, enrol, measure
from gazekey_eval.readers.targets import MIN_PLACES, Still, StillVisit, read_targets
from gazekey_sim.actors import seat
from gazekey_sim.faces.model import roster_face
from gazekey_sim.traits import Traits
from gazekey_sim.visit import Visit

STILLS = 16  # in a visit, as the real ones have
STILL_SECONDS = 1.0
SHOWN_SECONDS = 0.7  # from a dot to its still
REPEATS = 5  # attempts for each pair of visits
HEADING = (
    "| | Same visit, deg | Other visit, deg | Raw vertical gain | Its change | Passed | Jumps |\n"
    "|---|---|---|---|---|---|---|"
)


class Readings(NamedTuple):
    features: Array
    targets: Array  # in degrees

    @classmethod
    def of(cls, measured: MeasuredVisit) -> "Readings":
        pairs = zip(measured.samples, measured.visit.stills, strict=True)
        seen = [(each.gaze_features, each.distance_mm, still.dot) for each, still in pairs]
        features, distances, dots = map(np.array, zip(*(e for e in seen if e[0] is not None), strict=True))
        return cls(features, to_degrees(dots, measured.visit.area, float(np.median(distances))))

    def gaze(self, features: Array, keep: Array | slice = slice(None)) -> Array:
        """By a calibration on the readings that are kept."""
        own = self.features[keep]
        return calibrate(own, self.targets[keep], np.zeros(len(own))).calibration.gaze(features)

    def left_out(self) -> Array:
        numbers = np.arange(len(self.features))
        return np.array([self.gaze(self.features[each], numbers != each) for each in numbers])

    def vertical_gain(self, gaze: Array) -> float:
        return float(np.polyfit(self.targets[:, 1], gaze[:, 1], 1)[0])


def photograph(traits: Traits, number: int, folder: Path) -> StillVisit:
    """One visit: a still of each of some dots, all over the screen."""
    actor = partial(seat, traits=traits, face=roster_face(traits.face))
    visit, stills = Visit(actor, traits.face, [number], fps=1 / STILL_SECONDS), []
    places = np.random.default_rng([traits.face, number]).uniform(-0.95, 0.95, (STILLS, 2))
    visit.camera.read(np.inf)
    for order, dot in enumerate(itertools.starmap(Dot, places.tolist())):
        visit.screen.show(dot, after=STILL_SECONDS - SHOWN_SECONDS)
        image, file = visit.camera.read(np.inf).image, folder / f"{traits.face}_{number}_{order}.bmp"
        assert image is not None
        cv2.imwrite(str(file), image)
        stills.append(Still(file, dot))
    return StillVisit(str(traits.face), str(number), visit.screen.area, stills)


def errors(visits: Sequence[MeasuredVisit]) -> Array:
    """One person's: same visit and other visit (across, down), raw vertical gain, and its change."""
    enough = [each for each in visits if sum(s.gaze_features is not None for s in each.samples) >= MIN_PLACES]
    own = [Readings.of(each) for each in enough]
    if len(own) < 2:
        return np.full(6, np.nan)
    same = [np.sqrt(np.mean((each.left_out() - each.targets) ** 2, axis=0)) for each in own]
    probes = [(probe, first.gaze(probe.features)) for first, probe in itertools.permutations(own, 2)]
    other = [np.std(gaze - probe.targets, axis=0) for probe, gaze in probes]  # a login learns the offset
    raw = [each.vertical_gain(each.features @ AGAINST_SKIN.weights) for each in own]
    change = np.sqrt(np.mean([(probe.vertical_gain(gaze) - 1) ** 2 for probe, gaze in probes]))
    return np.hstack([np.median(same, axis=0), np.median(other, axis=0), np.median(raw), change])


def row(name: str, people: Sequence[Sequence[MeasuredVisit]]) -> str:
    """The median person's errors, and everybody's attempts."""
    made = [
        attempt
        for visits in people
        for number, each in enumerate(visits)
        for attempt in attempts(each, enrol(each).look, visits, REPEATS, [number])
    ]
    jumps = [each.jumps for each in made if each.accepted]
    cells = "{:.1f}, {:.1f} | {:.1f}, {:.1f} | {:.2f} | {:.2f}".format(
        *np.nanmedian([errors(visits) for visits in people], axis=0)
    )
    return f"| {name} | {cells} | {len(jumps)} of {len(made)} | {np.median(jumps or np.nan):g} |"


def _real_rows(networks: Networks, targets: Path) -> Iterator[str]:
    people: dict[str, list[MeasuredVisit]] = {}
    for visit in read_targets(targets):
        people.setdefault(visit.person, []).append(measure(networks, visit))
    return (row(f"Real, {person}", [visits]) for person, visits in people.items())


def _rendered_rows(networks: Networks, people: range, visits: int, *, glasses: bool) -> Iterator[str]:
    measured = []
    for person in tqdm(people, disable=None, leave=False):
        traits = replace(Traits.of(person), glasses=glasses)
        with tempfile.TemporaryDirectory() as folder:
            measured.append([measure(networks, photograph(traits, n, Path(folder))) for n in range(visits)])
    name = "Rendered, glasses" if glasses else "Rendered"
    yield row(name, measured)
    yield row(f"{name}, the worst", [max(measured, key=lambda visits: np.hypot(*errors(visits)[2:4]))])


@click.command(help=__doc__)
@click.argument("targets", type=existing_file, required=False)
@click.option("--first", type=click.IntRange(0), default=100, help="The first person's number.")
@click.option("--people", type=click.IntRange(1, 500), default=16, show_default=True)
@click.option("--visits", type=click.IntRange(2, 20), default=3, show_default=True)
def main(targets: Path | None, first: int, people: int, visits: int) -> None:
    networks = Networks(default_folder())
    click.echo(HEADING)
    for line in _real_rows(networks, targets) if targets else ():
        click.echo(line)
    for glasses in (False, True):
        for line in _rendered_rows(networks, range(first, first + people), visits, glasses=glasses):
            click.echo(line)


if __name__ == "__main__":
    main()
