"""How shapes and traits vary within and between people. Only means and covariances are kept."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.stats import t as student

from gazekey.common.arrays import Array
from gazekey.continuous.embedder import Embedder
from gazekey.continuous.observation import Observation, Summary
from gazekey.continuous.population import BAND_FLOORS_HZ, Band, band_of, pack
from gazekey.continuous.traits import TAIL, Trait, differences
from gazekey_eval.fitting.corpus import Example

WINDOW_S = 15.0
SHRINKAGE = 0.2  # toward a round spread: a few hundred people do not pin down a covariance


def fit_population(network: bytes, examples: Sequence[Example]) -> bytes:
    """The model file."""
    embedder = Embedder(network)
    by_band: list[list[tuple[Example, Summary]]] = [[] for _ in BAND_FLOORS_HZ]
    for example in examples:
        seen = Observation(example.saccade_times, embedder(example.shapes), *example.ticks)
        ends = np.arange(seen.tick_ends[0], seen.tick_ends[-1] - WINDOW_S / 2, WINDOW_S) + WINDOW_S
        by_band[band_of(example.rate_hz)].append((example, seen.windows(ends, WINDOW_S)))
    originals = [(example, windows) for band in by_band for example, windows in band if example.share == 1]
    return pack(network, [_band(band) for band in by_band], _trait_spreads(originals))


def _band(summaries: Sequence[tuple[Example, Summary]]) -> Band:
    owners = [example for example, windows in summaries for count in windows.saccades if count]
    shapes = np.concatenate([windows.shape[windows.saccades > 0] for _, windows in summaries])
    people, person = np.unique([example.person for example in owners], return_inverse=True)
    own_means = np.array([shapes[person == each].mean(axis=0) for each in range(len(people))])
    variances, axes = np.linalg.eigh(_shrunk_covariance(shapes - own_means[person]))
    band = Band(shapes.mean(axis=0), axes / np.sqrt(variances), np.empty(0), np.empty(0))
    cohort = np.array([example.source for example in owners])
    cohorts = [band.whiten(shapes[cohort == each]) for each in np.unique(cohort)]
    return band._replace(
        cohort_means=np.array([members.mean(axis=0) for members in cohorts]),
        cohort_covariances=np.array([_shrunk_covariance(members) for members in cohorts]),
    )


def _shrunk_covariance(rows: Array) -> Array:
    covariance = np.cov(rows.T)
    round_spread = np.eye(len(covariance)) * covariance.diagonal().mean()
    return np.asarray((1 - SHRINKAGE) * covariance + SHRINKAGE * round_spread)


def _trait_spreads(summaries: Sequence[tuple[Example, Summary]]) -> Array:
    """Scales of the differences between recordings: of one person, then of two people."""
    measured = [(example, w.traits) for example, w in summaries if np.isfinite(w.traits).any()]
    within: list[Array] = []
    between: list[Array] = []
    for (first, enrolled), (second, probed) in product(measured, repeat=2):
        if first is not second and first.source == second.source:
            found = within if first.person == second.person else between
            found.append(differences(enrolled[len(enrolled) // 2], probed)[0])
    quartile = student.ppf(0.75, TAIL)
    sizes = (np.abs(np.concatenate(found)).reshape(-1, Trait.LIGHT) for found in (within, between))
    return np.array([np.nanmedian(size, axis=0) / quartile for size in sizes])
