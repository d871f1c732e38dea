"""Every enrolled person against every window of every probe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.continuous.method import Method
from gazekey.recordings.cuts import first_seconds, splice
from gazekey.recordings.recording import Recording
from gazekey_eval.measures.eer import Estimate, Trials, one_threshold_eer, per_user_eer
from gazekey_eval.measures.scores import Comparison
from gazekey_eval.readers.manifest import Entry, files_by_person
from gazekey_eval.readers.read import Reader, read_recording

LOWEST_SCORE = -1e9  # finite, because tools that read score files choke on infinity
MOST_COMPARISONS = 50_000_000
LEAST_MEAN_HZ = 5  # over more than an hour; less means that the clock is not in seconds


class ScoredProbe(NamedTuple):
    entry: Entry
    ends: Array  # seconds from the recording's start
    enrolled: Sequence[str]
    scores: Array  # enrolled x windows, NaN where there is none


@dataclass
class Outcome:
    threshold: float
    probes: list[ScoredProbe] = field(default_factory=list)
    not_enrolled: dict[str, str] = field(default_factory=dict)  # person: reason

    def comparisons(self) -> Iterator[Comparison]:
        for number, (entry, ends, enrolled, scores) in enumerate(self.probes):
            keys = [f"{number}:{entry.file.name}@{end:g}" for end in ends]
            for person, row in zip(enrolled, np.nan_to_num(scores, nan=LOWEST_SCORE).tolist(), strict=True):
                for key, score in zip(keys, row, strict=True):
                    yield Comparison(person, entry.person, key, score, score >= self.threshold)

    def trials(self) -> Trials:
        people = sorted({person for probe in self.probes for person in (*probe.enrolled, probe.entry.person)})
        numbers = {person: number for number, person in enumerate(people)}
        enrolled = [np.repeat([numbers[each] for each in p.enrolled], len(p.ends)) for p in self.probes]
        probed = [np.full(probe.scores.size, numbers[probe.entry.person]) for probe in self.probes]
        scores = [np.nan_to_num(probe.scores, nan=LOWEST_SCORE).ravel() for probe in self.probes]
        return Trials(np.concatenate(enrolled), np.concatenate(probed), np.concatenate(scores))

    def summary(self) -> tuple[dict[str, Any], list[str]]:
        """The figures for a program, and as lines for a person."""
        trials = self.trials()
        accepted = trials.score >= self.threshold
        genuine, impostor = accepted[trials.genuine], accepted[~trials.genuine]
        both = np.intersect1d(trials.enrolled[trials.genuine], trials.enrolled[~trials.genuine]).size > 0
        shared, own = (one_threshold_eer(trials), per_user_eer(trials)) if both else (None, None)
        short = [str(probe.entry.file) for probe in self.probes if not len(probe.ends)]
        facts = {
            "people": len({person for probe in self.probes for person in probe.enrolled}),
            "windows": sum(len(probe.ends) for probe in self.probes),
            "unscored_windows": sum(int(np.isnan(p.scores).all(axis=0).sum()) for p in self.probes),
            "genuine_comparisons": len(genuine),
            "impostor_comparisons": len(impostor),
            **_estimate("eer", shared),
            **_estimate("per_user_eer", own),
            "threshold": self.threshold,
            "false_reject_rate": float(1 - genuine.mean()) if len(genuine) else None,
            "false_accept_rate": float(impostor.mean()) if len(impostor) else None,
            "not_enrolled": self.not_enrolled,
            "shorter_than_window": short,
        }
        lines = [
            f"{facts['people']} people against {facts['windows']:,} windows, "
            f"of which {facts['unscored_windows']:,} could not be scored.",
            f"EER with one threshold: {shared}. Per user: {own}. The 95% intervals resample people."
            if both
            else "No EER: it takes a person with both genuine and impostor comparisons.",
            f"At the threshold {self.threshold:g}, {_share(~genuine)} genuine comparisons were rejected, "
            f"and {_share(impostor)} impostor comparisons accepted.",
            *(
                f"Not enrolled, so given the lowest scores: {p}. {why}"
                for p, why in self.not_enrolled.items()
            ),
            *(f"Shorter than a window, so left out: {file}" for file in short),
        ]
        return facts, lines


def evaluate(
    method: Method[Any],
    enrolments: Sequence[Entry],
    probes: Sequence[Entry],
    *,
    window: float,
    enroll_seconds: float | None = None,
    read: Reader = read_recording,
) -> Outcome:
    """A person's several enrolment files are spliced, in the manifest's order."""
    outcome = Outcome(method.threshold)
    files = files_by_person(enrolments)
    people = list(files)
    profiles = {}
    for person in tqdm(people, desc="Enrolling", leave=False, disable=None):
        parts = [read(file) for file in files[person]]
        try:
            profiles[person] = method.enrol(first_seconds(splice(parts), enroll_seconds), person=person)
        except BadInputError as error:
            outcome.not_enrolled[person] = str(error)
    has_profile = [person in profiles for person in people]
    comparisons = 0
    for entry in tqdm(probes, desc="Scoring", leave=False, disable=None):
        recording = read(entry.file)
        ends = _window_ends(recording, window, entry.file)
        comparisons += len(people) * len(ends)
        if comparisons > MOST_COMPARISONS:
            raise BadInputError(f"That is over {MOST_COMPARISONS:,} comparisons. Select fewer recordings.")
        scores = np.full((len(people), len(ends)), np.nan)
        if profiles and len(ends):
            scores[has_profile] = method.score(
                [*profiles.values()], recording, recording.time[0] + ends, window
            )
        outcome.probes.append(ScoredProbe(entry, ends, people, scores))
    return outcome


def _window_ends(recording: Recording, window: float, file: Path) -> Array:
    """One a second. The last sample lasts until the next would have come."""
    if len(recording.time) < 2:
        return np.empty(0)
    seconds = recording.time[-1] - recording.time[0] + 1.01 / recording.rate_hz
    if seconds > max(3600, len(recording.time) / LEAST_MEAN_HZ):
        raise BadInputError(
            f"{file} spans {seconds:,.0f} s with {len(recording.time):,} samples. Is its time in seconds?"
        )
    return np.arange(window, seconds)


def _estimate(name: str, estimate: Estimate | None) -> dict[str, Any]:
    return {name: estimate and estimate.value, f"{name}_interval": estimate and [estimate.low, estimate.high]}


def _share(errors: Array) -> str:
    return f"{errors.sum():,} of {len(errors):,} ({100 * errors.sum() / max(len(errors), 1):.2f}%)"
