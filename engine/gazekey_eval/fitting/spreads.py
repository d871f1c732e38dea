"""How shapes and traits vary within and between people. Only means and covariances are kept."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.stats import t as student

from gazekey.common.arrays import Array
from gazekey.continuous.band import Band
from gazekey.continuous.embedder import Embedder
from gazekey.continuous.observation import Observation, Summary
from gazekey.continuous.population import BAND_FLOORS_HZ, Network, band_of, pack
from gazekey.continuous.shapes import Shapes
from gazekey.continuous.traits import TAIL, Trait, differences
from gazekey_eval.fitting.corpus import Example

WINDOW_S = 15.0
SHORT_WINDOW_S = 5.0
ORIGINAL_S = 60.0  # of each recording are used
COPY_S = 15.0  # of each thinned or noisy copy: many people matter more than long stays
SHRINKAGE = 0.2  # toward a round spread: a few hundred people do not pin down a covariance
SHORT_SHRINKAGE = 0.3


class Measured(NamedTuple):
    example: Example
    windows: Summary
    short_windows: Summary


def fit_population(network: Network, examples: Sequence[Example]) -> bytes:
    """The model file."""
    embedder = Embedder(network.onnx)
    return fit_measured(network, [measured(example, embedder) for example in examples])


def measured(example: Example, embedder: Embedder) -> Measured:
    """Copies start at different times, so that together they cover the recording."""
    first, last = example.ticks[0][[0, -1]]
    length = ORIGINAL_S if example.share == 1 else COPY_S
    start = first + len(example.saccade_times) % max(1, last - first - length)
    rows = slice(*np.searchsorted(example.saccade_times, [start, start + length]))
    votes = embedder(Shapes(*(column[rows] for column in example.shapes)))
    seen = Observation(example.saccade_times[rows], votes, *example.ticks)
    stop = min(last, start + length)
    windows = (seen.windows(np.arange(start, stop - s / 2, s) + s, s) for s in (WINDOW_S, SHORT_WINDOW_S))
    return Measured(example, *windows)


def fit_measured(network: Network, everything: Sequence[Measured]) -> bytes:
    def bands(noisy: bool) -> list[Band]:
        kept = [each for each in everything if _serves(each.example, noisy)]
        rates = range(len(BAND_FLOORS_HZ))
        return [_band([each for each in kept if band_of(each.example.rate_hz) == rate]) for rate in rates]

    originals = [each for each in everything if each.example.share == 1]
    return pack(network, bands(noisy=False), bands(noisy=True), _trait_spreads(originals))


def _serves(example: Example, noisy: bool) -> bool:
    """At low rates the eye's own drift passes for noise, so the noisy bands need quiet strangers too."""
    if example.added_noise:
        return noisy
    return not noisy or example.rate_hz < BAND_FLOORS_HZ[-1]


def _band(everything: Sequence[Measured]) -> Band:
    shapes, people, cohort = _labelled([(each.example, each.windows) for each in everything])
    variances, axes = np.linalg.eigh(_shrunk(shapes - _means(shapes, people)[people], SHRINKAGE))
    nothing = np.empty(0)
    band = Band(shapes.mean(axis=0), axes / np.sqrt(variances), *[nothing] * 5)
    cohorts = [band.whiten(shapes[cohort == each]) for each in np.unique(cohort)]

    shapes, people, cohort = _labelled([(each.example, each.short_windows) for each in everything])
    centres = _means(shapes, cohort)
    offsets = shapes - centres[cohort]
    own = _means(offsets, people)
    between, axes = eigh(np.cov(own.T), _shrunk(offsets - own[people], SHORT_SHRINKAGE))
    return replace(
        band,
        cohort_means=np.array([members.mean(axis=0) for members in cohorts]),
        cohort_covariances=np.array([_shrunk(members, SHRINKAGE) for members in cohorts]),
        cohort_centres=centres,
        axes=axes,
        between=between.clip(0),
    )


def _labelled(summaries: Sequence[tuple[Example, Summary]]) -> tuple[Array, Array, Array]:
    """The shape of each window that has one, with the numbers of its person and its cohort."""
    owners = [example for example, windows in summaries for count in windows.saccades if count]
    shapes = np.concatenate([windows.shape[windows.saccades > 0] for _, windows in summaries])
    _, people = np.unique([example.person for example in owners], return_inverse=True)
    _, cohort = np.unique([example.added_noise or example.source for example in owners], return_inverse=True)
    return shapes, people, cohort


def _means(rows: Array, groups: Array) -> Array:
    return np.array([rows[groups == each].mean(axis=0) for each in range(groups.max() + 1)])


def _shrunk(rows: Array, share: float) -> Array:
    covariance = np.cov(rows.T)
    round_spread = np.eye(len(covariance)) * covariance.diagonal().mean()
    return np.asarray((1 - share) * covariance + share * round_spread)


def _trait_spreads(originals: Sequence[Measured]) -> Array:
    """Scales of the differences between recordings: of one person, then of two people."""
    known = [(example, w.traits) for example, w, _ in originals if np.isfinite(w.traits).any()]
    within: list[Array] = []
    between: list[Array] = []
    for (first, enrolled), (second, probed) in product(known, repeat=2):
        if first is not second and first.source == second.source:
            found = within if first.person == second.person else between
            found.append(differences(enrolled[len(enrolled) // 2], probed)[0])
    quartile = student.ppf(0.75, TAIL)
    sizes = (np.abs(np.concatenate(found)).reshape(-1, Trait.LIGHT) for found in (within, between))
    return np.array([np.nanmedian(size, axis=0) / quartile for size in sizes])
