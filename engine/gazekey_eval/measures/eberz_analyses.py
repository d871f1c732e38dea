"""The experiments of Eberz et al.'s section 5. As there, a window is a number of fixations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from tqdm import tqdm

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.continuous.eberz2019.features import Observation, observe
from gazekey.continuous.eberz2019.method import LEAST_FIXATIONS, Profile, fixation_scores, gather_population
from gazekey.continuous.eberz2019.windows import median_by_count
from gazekey_eval.measures.eberz_selections import crosses_tasks, read_spliced
from gazekey_eval.measures.eberz_statistics import ErrorSpread, error_spread, relative_mutual_information
from gazekey_eval.measures.eer import Estimate, Trials, eer_of_each_user, one_threshold_eer, per_user_eer
from gazekey_eval.readers.manifest import Entry, files_by_person, require_files, select, shared_files
from gazekey_eval.readers.read import Reader, read_recording

WINDOWS = (1, 10, 25, 50, 100, 150, 200)
TRAINING_SHARES = (0.1, 0.2, 0.4, 0.6, 0.8, 1.0)
STRIDE = 5  # fixations between decisions: about a second


@dataclass(frozen=True)
class Result:
    users: int
    genuine_windows: int
    impostor_windows: int
    one_threshold_eer: Estimate
    per_user_eer: Estimate


@dataclass(frozen=True)
class Analyses:
    """A result is None where too few people have enough fixations for it."""

    window_fixations: int
    overall: Result
    too_short_to_enrol: list[str]
    eer_of_each_user: dict[str, float]
    error_spread: ErrorSpread
    relative_mutual_information: dict[str, float]
    by_window_fixations: dict[int, Result | None]
    by_training_seconds: dict[float, Result | None]
    by_training_selection: dict[str, Result | None]
    without: dict[str, Result | None]  # each step that applies to these recordings, left out in turn


@dataclass(frozen=True)
class Experiment:
    trainings: Mapping[str, Observation]
    probes: Mapping[str, Observation]
    map_tasks: bool = False

    @property
    def users(self) -> list[str]:
        return [person for person, seen in self.trainings.items() if len(seen) >= LEAST_FIXATIONS]

    def scores(self) -> list[Array]:
        """For each probe, users x fixations."""
        population = gather_population(self.trainings, self.probes if self.map_tasks else {})
        profiles = [Profile(self.trainings[user], population.mapping_without(user)) for user in self.users]
        return [fixation_scores(profiles, probe) for probe in self.probes.values()]

    def trials(self, scores: Sequence[Array], window: int) -> Trials:
        """People are numbered as in `users`; those who were not enrolled follow."""
        people = list(dict.fromkeys([*self.users, *self.probes]))
        medians = [median_by_count(probe, window, STRIDE) for probe in scores]
        probed = np.repeat([people.index(person) for person in self.probes], [m.shape[1] for m in medians])
        enrolled, probed = np.meshgrid(np.arange(len(self.users)), probed, indexing="ij")
        return Trials(enrolled.ravel(), probed.ravel(), np.hstack(medians).ravel())

    def result(self, window: int) -> Result | None:
        return _summarise(self.trials(self.scores(), window))

    def ablations(self) -> dict[str, "Experiment"]:
        """Table 4 and Figure 10: the same without each step that applies."""
        reduced = {}
        if any(seen.light_response() for seen in self.trainings.values()):
            unlit = {person: replace(seen, light=None) for person, seen in self.trainings.items()}
            reduced["light_correction"] = replace(self, trainings=unlit)
        if self.map_tasks:
            reduced["task_mapping"] = replace(self, map_tasks=False)
        return reduced


def analyse(
    entries: list[Entry],
    enroll: str,
    probe: str,
    *,
    use_pupil: bool,
    window: int,
    read: Reader = read_recording,
) -> Analyses:
    enrolled, probed = select(entries, enroll), select(entries, probe)
    require_files([*enrolled, *probed])
    if shared := shared_files(enrolled, probed):
        raise BadInputError(f"{min(shared)} would be both trained and tested on. Select other probes.")
    trainings, probes = (_observe_all(side, use_pupil, read) for side in (enrolled, probed))
    experiment = Experiment(trainings, probes, crosses_tasks(enrolled, probed))
    scores = experiment.scores()
    trials = experiment.trials(scores, window)
    if (overall := _summarise(trials)) is None:
        raise BadInputError(
            f"The analyses need two people who can be enrolled on {enroll!r} "
            f"and have {window} fixations in {probe!r}. A smaller --fixations may do."
        )
    users = experiment.users
    return Analyses(
        window,
        overall,
        sorted(trainings.keys() - set(users)),
        {users[n]: float(rate) for n, rate in zip(_tested(trials), eer_of_each_user(trials), strict=True)},
        error_spread(trials),
        relative_mutual_information(_pooled_features(experiment)),
        {count: _summarise(experiment.trials(scores, count)) for count in WINDOWS},
        _by_training_time(experiment, window),
        _by_training_selection(trainings, selection_window(window)),
        {step: reduced.result(window) for step, reduced in experiment.ablations().items()},
    )


def selection_window(window: int) -> int:
    """Half as long, since only half of a recording is left for testing."""
    return max(1, window // 2)


def _observe_all(entries: list[Entry], use_pupil: bool, read: Reader) -> dict[str, Observation]:
    people = tqdm(files_by_person(entries).items(), "Reading", leave=False, disable=None)
    return {person: observe(read_spliced(files, read), use_pupil=use_pupil) for person, files in people}


def _tested(trials: Trials) -> Array:
    return np.unique(trials.enrolled[trials.genuine])


def _summarise(trials: Trials) -> Result | None:
    if (users := len(_tested(trials))) < 2:
        return None
    genuine = int(trials.genuine.sum())
    return Result(
        users, genuine, len(trials.score) - genuine, one_threshold_eer(trials), per_user_eer(trials)
    )


def _pooled_features(experiment: Experiment) -> dict[str, dict[str, Array]]:
    """Each person's fixations from enrolment and probes together, as Table 3 pools its tasks."""
    pooled: dict[str, dict[str, Array]] = {}
    for person, seen in [*experiment.trainings.items(), *experiment.probes.items()]:
        own = pooled.setdefault(person, {})
        for name, values in seen.features().items():
            own[name] = np.concatenate([own.get(name, []), values])
    return pooled


def _by_training_time(experiment: Experiment, window: int) -> dict[float, Result | None]:
    """Figure 7: the first seconds of each enrolment, in shares of a typical one."""
    trainings = {user: experiment.trainings[user] for user in experiment.users}
    typical = np.median([seen.end[-1] - seen.origin for seen in trainings.values()])
    results = {}
    for share in tqdm(TRAINING_SHARES, "Training times", leave=False, disable=None):
        seconds = round(float(share * typical), 1)
        shortened = {user: seen.first_seconds(seconds) for user, seen in trainings.items()}
        results[seconds] = replace(experiment, trainings=shortened).result(window)
    return results


def _by_training_selection(recordings: Mapping[str, Observation], window: int) -> dict[str, Result | None]:
    """Figure 8: half of each enrolment recording trains and the other half tests."""
    rng = np.random.default_rng(0)
    sequential = {person: np.arange(len(seen)) < len(seen) / 2 for person, seen in recordings.items()}
    random = {person: rng.permutation(chosen) for person, chosen in sequential.items()}
    return {
        name: Experiment(
            {person: seen.take(chosen[person]) for person, seen in recordings.items()},
            {person: seen.take(~chosen[person]) for person, seen in recordings.items()},
        ).result(window)
        for name, chosen in (("sequential", sequential), ("random", random))
    }
