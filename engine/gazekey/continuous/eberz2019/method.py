"""The paper's pipeline, from recordings to scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.continuous.eberz2019.classifier import Boundary
from gazekey.continuous.eberz2019.features import Features, Observation, mostly_known, observe
from gazekey.continuous.eberz2019.mapping import Population, TaskMapping, apply_mapping
from gazekey.continuous.eberz2019.windows import median_by_time
from gazekey.recordings.recording import Recording

LEAST_FIXATIONS = 5
# Half of the training data lies outside the boundary, so a user's median may lie this far outside.
# Where the errors are equal on GazeBase; the paper sets each user's threshold after seeing the test data.
ALLOWANCE_WITH_PUPIL = 0.22
ALLOWANCE_WITHOUT_PUPIL = 0.06


class Profile:
    """One user's light response, task mapping and decision boundary."""

    def __init__(self, training: Observation, mapping: TaskMapping | None = None) -> None:
        if len(training) < LEAST_FIXATIONS:
            raise BadInputError(
                f"Enrolling takes at least {LEAST_FIXATIONS} fixations; the recording has {len(training)}."
            )
        self.response = training.light_response()
        self.mapping = mapping or {}
        self._training = mostly_known(training.features(self.response))
        self._boundaries: dict[tuple[str, ...], Boundary] = {}

    def scores(self, probe: Observation) -> Array:
        """Each fixation's distance inside the boundary plus the allowance, on the features that both give."""
        features = apply_mapping(self.mapping, mostly_known(probe.features(self.response)))
        names = tuple(name for name in self._training if name in features)
        if names not in self._boundaries:
            rows = _table(self._training, names)
            self._boundaries[names] = Boundary(rows[np.isfinite(rows).all(axis=1)])
        with_pupil = any(name.startswith("pupil") for name in names)
        allowance = ALLOWANCE_WITH_PUPIL if with_pupil else ALLOWANCE_WITHOUT_PUPIL
        return self._boundaries[names].distance(_table(features, names)) + allowance


@dataclass(frozen=True)
class Eberz2019:
    use_pupil: bool = True
    enroll_seconds: float | None = None
    population: Population | None = None  # given where the probes come from another task
    threshold: float = 0.0

    def enrol(self, recording: Recording, person: str = "") -> Profile:
        if self.population is None:
            return Profile(self.training(recording))
        if not person:
            raise BadInputError(
                "The task mapping must leave the enrolled person out, so it needs their name."
            )
        return Profile(self.training(recording), self.population.mapping_without(person))

    def score(self, profiles: Sequence[Profile], recording: Recording, ends: Array, window: float) -> Array:
        probe = observe(recording, use_pupil=self.use_pupil)
        return median_by_time(fixation_scores(profiles, probe), probe, ends, window)

    def training(self, recording: Recording) -> Observation:
        """Sequential training: the fixations of the recording's first `enroll_seconds`."""
        seen = observe(recording, use_pupil=self.use_pupil)
        return seen if self.enroll_seconds is None else seen.first_seconds(self.enroll_seconds)


def gather_population(trainings: Mapping[str, Observation], probes: Mapping[str, Observation]) -> Population:
    people = {}
    for person, training in trainings.items():
        if person in probes:
            response = training.light_response()
            people[person] = training.features(response), probes[person].features(response)
    return Population(people)


def fixation_scores(profiles: Sequence[Profile], probe: Observation) -> Array:
    """Profiles x fixations."""
    return np.array([profile.scores(probe) for profile in profiles]).reshape(len(profiles), len(probe))


def _table(features: Features, names: Sequence[str]) -> Array:
    return np.column_stack([features[name] for name in names])
