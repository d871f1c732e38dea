"""The default method: the shape of saccades, with the pupils and the eyes' offset as lesser evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError, DamagedError
from gazekey.continuous import traits
from gazekey.continuous.band import Side
from gazekey.continuous.observation import Observation, Summary, observe, unit
from gazekey.continuous.population import SHIPPED, Population, band_of, load_population
from gazekey.continuous.repeats import fingerprint
from gazekey.continuous.shapes import REACH_S
from gazekey.recordings.cuts import cut
from gazekey.recordings.recording import Recording

Profile: TypeAlias = dict[str, Array]

THRESHOLD = 2.5
TRAIT_WEIGHT = 0.3  # a score of 1 is worth about 3 in log odds
SLOWEST_HZ = 45.0
LEAST_SACCADES = 4
SHORT_WINDOW_S = 1 + 2 * REACH_S  # in windows this long, one a second, each saccade counts once
SACCADES_TO_HALF_STEP = 10
LARGEST_STEP = 0.3  # the share of the way to a new recording that one adaptation may go
LARGEST_SHAPE_DRIFT = 0.5  # from the enrolment, between unit vectors; strangers lie about 1.4 apart
LARGEST_TRAIT_DRIFT = 1.0  # in spreads between people
UNWEIGHTED_TO_SCORE = 1.8  # for the usual score of a profile without a weight; measured on real people
# What a stored profile may lack: a minute at a quiet tracker is assumed.
UNRECORDED = {
    "noisiness": np.array(0.0),
    "weight": np.array(90.0),
    "fingerprint": np.empty((0, 2), np.uint16),
}


@dataclass(frozen=True)
class DefaultMethod:
    population: Population
    use_pupil: bool = True
    threshold: float = THRESHOLD

    def enrol(self, recording: Recording, person: str = "") -> Profile:
        """A minute of ordinary work gives a good profile; a few seconds give a weak one."""
        seen = self.observe(recording)
        whole = seen.whole()
        if 0 < recording.rate_hz < SLOWEST_HZ:
            raise BadInputError(
                f"Saccades cannot be measured at {recording.rate_hz:.3g} Hz; it takes {SLOWEST_HZ:.0f} Hz."
            )
        if whole.saccades[0] < LEAST_SACCADES:
            raise BadInputError(
                f"Enrolling takes at least {LEAST_SACCADES} saccades; the recording has {whole.saccades[0]}."
            )
        profile = {
            "model": self.population.digest,
            "rate_hz": np.array(recording.rate_hz),
            "noisiness": np.array(seen.noisiness),
            "weight": whole.weight[0, ...],
            "fingerprint": fingerprint(seen.saccade_times, seen.moves),
            "shape": whole.shape[0],
            "traits": whole.traits[0],
            "enrolled_shape": whole.shape[0],
            "enrolled_traits": whole.traits[0],
        }
        windows = seen.windows(seen.saccade_times + SHORT_WINDOW_S / 2, SHORT_WINDOW_S)
        usual = self.compare([profile], windows, recording.rate_hz)[0] @ windows.weight / windows.weight.sum()
        return profile | {"usual_score": np.array(usual)}

    def score(self, profiles: Sequence[Profile], recording: Recording, ends: Array, window: float) -> Array:
        for profile in profiles:
            self.check(profile)
        if not profiles:
            return np.empty((0, len(ends)))
        windows = self.observe(recording).windows(np.asarray(ends, dtype=float), window)
        return self.compare(profiles, windows, recording.rate_hz)

    def adapt(self, profile: Profile, recording: Recording) -> Profile:
        """A profile moved toward a recording that is known to be the owner's.

        However often it is called, the profile stays near the enrolment.
        """
        self.check(profile)
        return self.moved(profile, self.observe(recording).whole(), LARGEST_STEP)

    def moved(self, profile: Profile, lesson: Summary, largest_step: float) -> Profile:
        """Toward one window, by at most that share of the way."""
        saccades, shape, new_traits = lesson.saccades[0], lesson.shape[0], lesson.traits[0]
        step = largest_step * saccades / (saccades + SACCADES_TO_HALF_STEP)
        drift = unit(profile["shape"] + step * (shape - profile["shape"])) - profile["enrolled_shape"]
        drift *= LARGEST_SHAPE_DRIFT / max(LARGEST_SHAPE_DRIFT, float(np.linalg.norm(drift)))
        change, _ = traits.differences(profile["traits"], new_traits)
        moved = profile["traits"] + step * np.r_[np.nan_to_num(change), 0]
        room = LARGEST_TRAIT_DRIFT * np.r_[np.nan_to_num(self.population.trait_spreads[1]), 0]
        return profile | {
            "shape": unit(profile["enrolled_shape"] + drift),
            "traits": np.clip(moved, profile["enrolled_traits"] - room, profile["enrolled_traits"] + room),
        }

    def check(self, profile: Profile) -> None:
        """Raises DamagedError unless this model made the profile."""
        if not np.array_equal(profile.get("model", ()), self.population.digest):
            raise DamagedError("The eye-movement profile was made by another population model. Enrol again.")
        if not _is_sound(UNRECORDED | profile, self.population.embedder.size):
            raise DamagedError("The eye-movement profile is damaged. Enrol again.")

    def observe(self, recording: Recording) -> Observation:
        """A tracker that is too slow shows nothing."""
        usable = recording if recording.rate_hz >= SLOWEST_HZ else cut(recording, 0, 0)
        return observe(usable, self.population.embedder, self.use_pupil)

    def compare(self, profiles: Sequence[Profile], windows: Summary, rate_hz: float) -> Array:
        """Profiles x windows, NaN for a window without a saccade. The profiles must have passed `check`."""
        shapes, weights, enrolled_traits, noisiness = (
            np.array([(UNRECORDED | each)[key] for each in profiles])
            for key in ("shape", "weight", "traits", "noisiness")
        )
        bands = np.array([band_of(min(rate_hz, float(profile["rate_hz"]))) for profile in profiles])
        scores = TRAIT_WEIGHT * traits.evidence(
            enrolled_traits, windows.traits, self.population.trait_spreads
        )
        probed = Side(windows.shape, windows.weight)
        for band in set(bands.tolist()):
            rows = bands == band
            scores[rows] += self.population.likeness(
                band, Side(shapes[rows], weights[rows]), probed, noisiness[rows]
            )
        return np.where(windows.saccades > 0, scores, np.nan)


def usual_score(profile: Profile) -> float:
    """What a second of the enrolment scored against the whole: high for a distinct and steady person."""
    return float(profile["usual_score"]) * (1 if "weight" in profile else UNWEIGHTED_TO_SCORE)


def _is_sound(profile: Profile, size: int) -> bool:
    numbers = dict.fromkeys(("rate_hz", "usual_score", "noisiness", "weight"), ()) | dict.fromkeys(
        ("shape", "enrolled_shape"), (size,)
    )
    layout = numbers | dict.fromkeys(("traits", "enrolled_traits"), (len(traits.Trait),))
    return bool(
        all(name in profile and np.shape(profile[name]) == shape for name, shape in layout.items())
        and all(np.isfinite(profile[name]).all() for name in numbers)
        and 0 <= profile["noisiness"] <= 1
        and profile["weight"] >= 0
        and profile["fingerprint"].shape[1:] == (2,)
        and profile["fingerprint"].dtype == np.uint16
    )


def load_method(model: Path | None = None, use_pupil: bool = True) -> DefaultMethod:
    return DefaultMethod(load_population(model or SHIPPED), use_pupil)
