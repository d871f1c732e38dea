"""Section 4.4: a line for each feature that makes the probe's task resemble the enrolment's."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.eberz2019.features import Features

QUANTILES = np.linspace(0.05, 0.95, 19)
REWEIGHTINGS = 30


class Line(NamedTuple):
    slope: float
    intercept: float


TaskMapping: TypeAlias = dict[str, Line]  # by feature; one that is absent stays as it is


def apply_mapping(mapping: TaskMapping, features: Features) -> Features:
    return features | {
        name: line.slope * features[name] + line.intercept
        for name, line in mapping.items()
        if name in features
    }


class Population:
    """People seen in both tasks: for each, the features of the enrolment's task and then the probe's."""

    def __init__(self, people: Mapping[str, tuple[Features, Features]]) -> None:
        self._quantiles: dict[str, dict[str, Array]] = {}
        for person, (enrolled, probed) in people.items():
            for name in enrolled.keys() & probed.keys():
                both = [values[np.isfinite(values)] for values in (probed[name], enrolled[name])]
                if all(map(len, both)):
                    pairs = np.array([np.quantile(values, QUANTILES) for values in both])
                    self._quantiles.setdefault(name, {})[person] = pairs

    def mapping_without(self, person: str) -> TaskMapping:
        mapping = {}
        for name, people in self._quantiles.items():
            if others := [pairs for other, pairs in people.items() if other != person]:
                mapping[name] = _closest_line(*np.hstack(others))
        return mapping


def _closest_line(probed: Array, enrolled: Array) -> Line:
    """Least absolute deviation between matching quantiles: the people's summed earth mover's distance."""
    if not np.ptp(probed) or not np.ptp(enrolled):
        return Line(1.0, float(np.median(enrolled - probed)))
    weights = np.ones(len(probed))
    floor = 1e-4 * enrolled.std()
    for _ in range(REWEIGHTINGS):
        weights /= weights.sum()
        centred = probed - weights @ probed
        slope = (weights * centred) @ enrolled / ((weights * centred) @ centred)
        intercept = weights @ (enrolled - slope * probed)
        weights = 1 / np.maximum(np.abs(slope * probed + intercept - enrolled), floor)
    return Line(float(slope), float(intercept))
