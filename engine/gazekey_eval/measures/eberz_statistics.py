"""The measures that Eberz et al. report besides the EER."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.stats import entropy
from sklearn.feature_selection import mutual_info_classif

from gazekey.common.arrays import Array
from gazekey.continuous.eberz2019.features import Features
from gazekey_eval.measures.eer import Trials, error_rates


def relative_mutual_information(people: Mapping[str, Features]) -> dict[str, float]:
    """The share of the uncertainty about who it is that each feature removes, by Ross's estimator."""
    shares = {}
    for name in sorted({name for features in people.values() for name in features}):
        known = [
            features[name][np.isfinite(features[name])] for features in people.values() if name in features
        ]
        known = [values for values in known if len(values) > 1]  # the estimator needs a neighbour
        if len(known) > 1:
            counts = list(map(len, known))
            who = np.repeat(np.arange(len(known)), counts)
            information = mutual_info_classif(np.concatenate(known)[:, None], who, random_state=0)[0]
            shares[name] = min(1.0, float(information / entropy(counts)))
    return dict(sorted(shares.items(), key=lambda item: -item[1]))


def gini(rates: Array) -> float:
    """0 where errors are shared evenly, or there are none; near 1 where a few people cause them all."""
    if not rates.any():
        return 0.0
    ranks = 2 * np.arange(len(rates)) + 1 - len(rates)
    return float(ranks @ np.sort(rates) / (len(rates) * rates.sum()))


@dataclass(frozen=True)
class ErrorSpread:
    """Who causes the errors when each user has the threshold of their own EER."""

    gini_false_rejects: float  # over users
    gini_false_accepts: float  # over pairs of user and impostor
    pairs: int
    pairs_always_accepted: int
    worst_pair_false_accept_rate: float


def error_spread(trials: Trials) -> ErrorSpread:
    rejects, accepts = [], []
    scores = np.nan_to_num(trials.score, nan=-np.inf)
    for own, others in trials.tested_users():
        threshold = _equal_error_threshold(scores[own], scores[others])
        rejects.append(np.mean(scores[own] < threshold))
        impostor = np.unique(trials.probed[others], return_inverse=True)[1]
        accepts.append(np.bincount(impostor, scores[others] >= threshold) / np.bincount(impostor))
    pairs = np.concatenate(accepts)
    return ErrorSpread(
        gini(np.array(rejects)), gini(pairs), len(pairs), int((pairs == 1).sum()), float(pairs.max())
    )


def _equal_error_threshold(genuine: Array, impostor: Array) -> float:
    thresholds, rejected, accepted = error_rates(genuine, impostor)
    return float(thresholds[np.abs(rejected - accepted).argmin()])
