"""The default method: the shape of saccades, with the pupils and the eyes' offset as lesser evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError, DamagedError
from gazekey.continuous import traits
from gazekey.continuous.observation import Observation, Summary, observe, unit
from gazekey.continuous.population import SHIPPED, Population, band_of, load_population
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
        if recording.rate_hz < SLOWEST_HZ:
            return dict(profile)
        saccades, _, shape, new_traits = (rows[0] for rows in self.observe(recording).whole())
        step = LARGEST_STEP * saccades / (saccades + SACCADES_TO_HALF_STEP)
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
        size = (self.population.embedder.size,)
        numbers = {"rate_hz": (), "usual_score": (), "shape": size, "enrolled_shape": size}
        layout = numbers | dict.fromkeys(("traits", "enrolled_traits"), (len(traits.Trait),))
        complete = all(name in profile and np.shape(profile[name]) == shape for name, shape in layout.items())
        sound = np.shape(noisiness := _noisiness(profile)) == () and 0 <= noisiness <= 1
        if not (complete and sound and all(np.isfinite(profile[name]).all() for name in numbers)):
            raise DamagedError("The eye-movement profile is damaged. Enrol again.")

    def observe(self, recording: Recording) -> Observation:
        """A tracker that is too slow shows nothing."""
        usable = recording if recording.rate_hz >= SLOWEST_HZ else cut(recording, 0, 0)
        return observe(usable, self.population.embedder, self.use_pupil)

    def compare(self, profiles: Sequence[Profile], windows: Summary, rate_hz: float) -> Array:
        """Profiles x windows, NaN for a window without a saccade. The profiles must have passed `check`."""
        shapes, enrolled_traits = (np.array([each[key] for each in profiles]) for key in ("shape", "traits"))
        bands = np.array([band_of(min(rate_hz, float(profile["rate_hz"]))) for profile in profiles])
        scores = TRAIT_WEIGHT * traits.evidence(
            enrolled_traits, windows.traits, self.population.trait_spreads
        )
        noisiness = np.array([_noisiness(profile) for profile in profiles])
        for band in set(bands.tolist()):
            rows = bands == band
            scores[rows] += self.population.likeness(band, shapes[rows], windows.shape, noisiness[rows])
        return np.where(windows.saccades > 0, scores, np.nan)


def _noisiness(profile: Profile) -> Array:
    """A profile without it keeps the scores that its usual score was measured with."""
    return profile.get("noisiness", np.array(0.0))


def load_method(model: Path | None = None, use_pupil: bool = True) -> DefaultMethod:
    return DefaultMethod(load_population(model or SHIPPED), use_pupil)
