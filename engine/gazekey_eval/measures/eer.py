"""Equal error rates, with intervals that resample people, since one person's windows are not independent."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gazekey.common.arrays import Array

RESAMPLINGS = 1000
LEVELS = 300  # thresholds kept for resampling


def eer(genuine: Array, impostor: Array) -> float:
    """The rate at which false rejects equal false accepts. A NaN score counts as the lowest."""
    return _crossing(*error_rates(genuine, impostor)[1:])


def error_rates(genuine: Array, impostor: Array) -> tuple[Array, Array, Array]:
    """Each score as a threshold, with its rates of false rejects and false accepts."""
    genuine, impostor = _ordered(genuine), _ordered(impostor)
    if not len(genuine) or not len(impostor):
        raise ValueError("An equal error rate needs both genuine and impostor scores.")
    thresholds = np.unique(np.concatenate([genuine, impostor]))
    rejected = np.searchsorted(genuine, thresholds) / len(genuine)
    accepted = 1 - np.searchsorted(impostor, thresholds) / len(impostor)
    return thresholds, rejected, accepted


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float  # 95% interval
    high: float

    def __str__(self) -> str:
        return f"{100 * self.value:.2f}% ({100 * self.low:.2f}-{100 * self.high:.2f})"


@dataclass(frozen=True)
class Trials:
    """Flat arrays, one row a comparison. People are numbered alike in `enrolled` and `probed`."""

    enrolled: Array
    probed: Array
    score: Array

    @property
    def genuine(self) -> Array:
        return np.asarray(self.enrolled == self.probed)

    def rows_by_user(self) -> Iterator[tuple[int, Array]]:
        order = np.argsort(self.enrolled, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(self.enrolled[order])) + 1):
            if len(rows):
                yield int(self.enrolled[rows[0]]), rows

    def tested_users(self) -> Iterator[tuple[Array, Array]]:
        """The genuine and the impostor rows of each user who has both."""
        for user, rows in self.rows_by_user():
            own = self.probed[rows] == user
            if own.any() and not own.all():
                yield rows[own], rows[~own]


def one_threshold_eer(trials: Trials) -> Estimate:
    """The EER when everybody shares a threshold, as in a product."""
    genuine = trials.genuine
    value = eer(trials.score[genuine], trials.score[~genuine])
    thresholds = np.unique(_spread(trials.score[genuine], trials.score[~genuine]))
    level = np.searchsorted(thresholds, _lowest_for_nan(trials.score), side="right")
    people = int(max(trials.enrolled.max(), trials.probed.max())) + 1
    levels = len(thresholds) + 1
    draws = _draws(people)
    rejected, refused = np.zeros((2, RESAMPLINGS, levels))
    for user, rows in trials.rows_by_user():  # one at a time, so that memory does not grow with the pairs
        cells = trials.probed[rows] * levels + level[rows]
        counts = np.bincount(cells, minlength=people * levels).reshape(people, levels).astype(float)
        rejected += draws[:, [user]] * counts[user]
        counts[user] = 0
        refused += draws[:, [user]] * (draws @ counts)
    rejected, refused = rejected.cumsum(axis=1), refused.cumsum(axis=1)
    rates = [
        _crossing(mine / mine[-1], 1 - others / others[-1])
        for mine, others in zip(rejected, refused, strict=True)
        if mine[-1] and others[-1]
    ]
    return _estimate(value, np.array(rates))


def eer_of_each_user(trials: Trials) -> Array:
    """Each at its own best threshold, for the users who have both kinds of comparison."""
    return np.array([eer(trials.score[own], trials.score[others]) for own, others in trials.tested_users()])


def per_user_eer(trials: Trials) -> Estimate:
    """The mean of the users' own EERs. Optimistic: each threshold is picked after seeing the scores."""
    rates = eer_of_each_user(trials)
    return _estimate(float(rates.mean()), _draws(len(rates)) @ rates / len(rates))


def _draws(people: int) -> Array:
    """How often each person is drawn, one row a resampling."""
    chances = np.full(people, 1 / people)
    return np.random.default_rng(0).multinomial(people, chances, RESAMPLINGS).astype(float)


def _spread(genuine: Array, impostor: Array) -> Array:
    """Thresholds that lie densest among the worst scores of each kind, where the errors cross."""
    shares = np.linspace(0, 1, LEVELS // 2) ** 3
    low = np.quantile(_lowest_for_nan(genuine), shares, method="nearest")
    high = np.quantile(_lowest_for_nan(impostor), 1 - shares, method="nearest")
    return np.concatenate([low, high])


def _estimate(value: float, resampled: Array) -> Estimate:
    low, high = np.quantile(resampled, [0.025, 0.975])
    return Estimate(value, float(low), float(high))


def _crossing(rejected: Array, accepted: Array) -> float:
    """Where the rising and the falling curve meet, interpolated between two thresholds."""
    rejected, accepted = np.r_[0, rejected, 1], np.r_[1, accepted, 0]
    gap = rejected - accepted
    after = int(np.argmax(gap >= 0))
    return float(np.interp(0, gap[after - 1 : after + 1], rejected[after - 1 : after + 1]))


def _lowest_for_nan(scores: Array) -> Array:
    return np.where(np.isnan(scores), -np.inf, scores)


def _ordered(scores: Array) -> Array:
    return np.sort(_lowest_for_nan(np.asarray(scores, dtype=float).ravel()))
