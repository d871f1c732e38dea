"""Compares shapes at one kind of tracker, given how they vary within and between people there."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.observation import unit

# All were chosen on two of the five folds of docs/results.md. Weights are summed votes' weights.
FITTED_WEIGHT = 8.0  # of the 5 s windows whose spreads `axes` and `between` describe
SITTING_SHARE = 0.2  # of one person's variance in such windows: what no longer window averages away
SHORT_WEIGHT = 3.0  # at this weight, chance makes up half of a shape's squared length
ODDS_SHARE = 0.55  # score for each unit of log odds, between the shortest windows
TAIL = 10  # degrees of freedom of Student's t


class Side(NamedTuple):
    """One side of a comparison: profiles, or windows."""

    shape: Array
    weight: Array


@dataclass(frozen=True)
class Band:
    """A cohort is all people of one data set, at one level of noise."""

    centre: Array
    whitening: Array  # shrinks the directions in which one person varies
    cohort_means: Array  # of whitened shapes
    cohort_covariances: Array
    cohort_centres: Array  # of plain shapes
    axes: Array  # along which one person has a variance of 1, and people differ independently
    between: Array  # the variance between people along each

    def likeness(self, enrolled: Side, probed: Side) -> Array:
        """Profiles x windows, about in standard deviations above strangers.

        Strangers are the cohort that a profile most resembles, so that sharing a tracker is no evidence.
        The angle between shapes tells most when they rest on many saccades, and their distance when on few.
        """
        first, second = self.whiten(enrolled.shape), self.whiten(probed.shape)
        cohort = self._likeliest_cohort(first)
        cosine = first @ second.T
        both_ways = self._standardised(cosine, first) + self._standardised(cosine.T, second).swapaxes(1, 2)
        angle = both_ways[cohort, np.arange(len(first))] / 2
        unshrunk = np.outer(*(np.sqrt(1 + SHORT_WEIGHT / side.weight.clip(1)) for side in (enrolled, probed)))
        short = np.outer(*(FITTED_WEIGHT / (FITTED_WEIGHT + side.weight) for side in (enrolled, probed)))
        return np.asarray(angle * unshrunk + ODDS_SHARE * short * self._log_odds(enrolled, probed, cohort))

    def whiten(self, shapes: Array) -> Array:
        return unit((shapes - self.centre) @ self.whitening)

    def _log_odds(self, enrolled: Side, probed: Side, cohort: Array) -> Array:
        """Of "same person": probabilistic linear discriminant analysis, with heavy tails."""
        centres, places = self.cohort_centres @ self.axes, probed.shape @ self.axes
        chance = _variance(probed.weight)[:, None]
        anybody = [_log_density(places - centre, self.between + chance) for centre in centres]
        odds = []
        for place, weight, own in zip(enrolled.shape @ self.axes, enrolled.weight, cohort, strict=True):
            trust = self.between / (self.between + _variance(weight))
            expected = centres[own] + trust * (place - centres[own])
            odds.append(_log_density(places - expected, (1 - trust) * self.between + chance) - anybody[own])
        return np.array(odds)

    def _standardised(self, cosine: Array, shapes: Array) -> Array:
        """For each cohort, against the cosines that its members would have with these shapes."""
        mean = self.cohort_means @ shapes.T
        variance = (shapes @ self.cohort_covariances * shapes).sum(axis=2)
        return np.asarray((cosine - mean[..., None]) / np.sqrt(np.maximum(variance, 1e-12))[..., None])

    def _likeliest_cohort(self, shapes: Array) -> Array:
        precisions, log_volumes = self._inverted
        offsets = shapes.T - self.cohort_means[..., None]
        distances = (offsets * (precisions @ offsets)).sum(axis=1)
        return np.asarray((distances + log_volumes[:, None]).argmin(axis=0))

    @cached_property
    def _inverted(self) -> tuple[Array, Array]:
        return np.linalg.inv(self.cohort_covariances), np.linalg.slogdet(self.cohort_covariances)[1]


def _variance(weight: Array) -> Array:
    return np.asarray(SITTING_SHARE + (1 - SITTING_SHARE) * FITTED_WEIGHT / (weight + 1))


def _log_density(offsets: Array, variances: Array) -> Array:
    distances = (offsets**2 / variances).sum(axis=1)
    return np.asarray(
        -(np.log(variances).sum(axis=1) + (TAIL + offsets.shape[1]) * np.log(TAIL + distances)) / 2
    )
