"""Fits the shape of saccades to half of the people of GazeBase, and writes saccades.npz.

DATA holds the folder gazebase with its manifest.csv. Visits are named like r2s1: round 2, sitting 1.
"""

from collections import defaultdict
from pathlib import Path

import click
import numpy as np
from scipy.linalg import block_diag
from tqdm import tqdm

from gazekey.common.arrays import Array
from gazekey_eval.readers.read import read_recording
from gazekey_sim.people.saccade import LONG_DEG, MODEL_FILE, SHORT_DEG, kinds
from gazekey_sim.realism.people import entries
from gazekey_sim.realism.shapes import Shapes, take_apart

CURVES = 16
ROUNDS = ("r2", "r3")
LEAST_OF_A_KIND = 3


def _curves(shapes: list[Shapes]) -> Array:
    wobbles = np.concatenate([each.wobble for each in shapes])
    flat = np.hstack([wobbles.real, wobbles.imag])
    along, across = np.hsplit(np.linalg.eigh(flat.T @ flat)[1].T[::-1][:CURVES], 2)
    return np.asarray(along + 1j * across)


def _describe(shapes: Shapes, curves: Array) -> tuple[Array, Array, Array] | None:
    """A sitting as `Traits` holds it, the error of that estimate, and the scatter between its saccades."""
    mix, size = np.array([kinds(jump) for jump in shapes.jump]), abs(shapes.jump)
    if not len(mix) or mix.sum(axis=0).min() < LEAST_OF_A_KIND:
        return None
    # The main sequence is a line through the durations of a short and a long saccade.
    ends = np.column_stack([LONG_DEG - size, size - SHORT_DEG]) / (LONG_DEG - SHORT_DEG)
    weighted = ends / (size + 7)[:, None]
    line, squares, *_ = np.linalg.lstsq(weighted, shapes.seconds / (size + 7))
    line_error = np.linalg.inv(weighted.T @ weighted) * squares[0] / len(size)
    slowness = np.log(shapes.seconds / (ends @ line))
    values = np.column_stack([slowness, (shapes.wobble @ curves.conj().T).real])
    means = np.linalg.lstsq(mix, values)[0]
    scatter = np.cov((values - mix @ means).T)
    error = block_diag(line_error / np.outer(line, line), np.kron(np.linalg.inv(mix.T @ mix), scatter))
    return np.r_[np.log(line), means.ravel()], error, scatter


def _factor(covariance: Array) -> Array:
    """Standard normal draws times this have the covariance, less any part that came out negative."""
    scale = np.sqrt(np.abs(covariance.diagonal()))
    variances, directions = np.linalg.eigh(covariance / np.outer(scale, scale))
    return np.asarray((directions * np.sqrt(variances.clip(0))).T * scale)


def _half_square(pairs: list[list[Array]]) -> Array:
    differences = np.array([pair[0] - pair[1] for pair in pairs if len(pair) == 2])
    return np.asarray(differences.T @ differences / (2 * len(differences)))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def fit(data: Path) -> None:
    chosen = [each for each in entries(data, "gazebase", fitted=True) if each.visit[:2] in ROUNDS]
    shapes = [take_apart(read_recording(each.file)) for each in tqdm(chosen, disable=None)]
    curves = _curves(shapes)
    days, errors, scatters = defaultdict[tuple[str, str], list[Array]](list), [], []
    for entry, each in zip(chosen, shapes, strict=True):
        if described := _describe(each, curves):
            days[entry.person, entry.visit[:2]].append(described[0])
            errors.append(described[1])
            scatters.append(described[2])
    people = defaultdict[str, list[Array]](list)
    for (person, _), sittings in days.items():
        people[person].append(np.mean(sittings, axis=0))
    means = np.array([np.mean(each, axis=0) for each in people.values()])
    # Each level's spread holds a share of the level below, which is taken out.
    within_day, within_person = _half_square([*days.values()]), _half_square([*people.values()])
    arrays = {
        "mean": means.mean(axis=0),
        "people": _factor(np.cov(means.T) - within_person / 2),
        "days": _factor(within_person - within_day / 2),
        "sittings": _factor(within_day - np.mean(errors, axis=0)),
        "scatter": _factor(np.median(scatters, axis=0)),
    }
    np.savez_compressed(MODEL_FILE, allow_pickle=False, curves=curves, **arrays)
    click.echo(f"Fitted {sum(len(each.jump) for each in shapes):,} saccades of {len(people)} people.")


if __name__ == "__main__":
    fit()
