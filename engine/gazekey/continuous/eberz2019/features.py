"""Section 4.2 and Table 3: up to 25 features of each fixation."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.eberz2019.fixations import find_fixations
from gazekey.continuous.eberz2019.light import LightResponse, fit_light_response, light_levels
from gazekey.continuous.eberz2019.runs import Runs
from gazekey.recordings.recording import Recording

Features: TypeAlias = dict[str, Array]  # by name, one value a fixation

DIRECTIONS = 48  # the widest of so many projections is within 0.06% of the largest pairwise distance


@dataclass(frozen=True)
class Observation:
    """A recording's fixations. Pupil samples are kept, since each claimed user corrects them differently."""

    origin: float  # when the recording began
    start: Array
    end: Array
    runs: Runs
    movement: Features
    pupil: Array | None  # the fixations' samples x eyes
    pupil_in_mm: bool
    light: Array | None  # the fixations' samples x 2

    def __len__(self) -> int:
        return len(self.start)

    def take(self, chosen: Array) -> "Observation":
        """The fixations marked in a mask."""
        samples = self.runs.spread(chosen)
        return replace(
            self,
            start=self.start[chosen],
            end=self.end[chosen],
            runs=Runs(self.runs.lengths[chosen]),
            movement={name: values[chosen] for name, values in self.movement.items()},
            pupil=None if self.pupil is None else self.pupil[samples],
            light=None if self.light is None else self.light[samples],
        )

    def first_seconds(self, seconds: float) -> "Observation":
        return self.take(self.end <= self.origin + seconds)

    def light_response(self) -> LightResponse | None:
        if self.pupil is None or self.light is None:
            return None
        return fit_light_response(self.pupil, self.light)

    def features(self, response: LightResponse | None = None) -> Features:
        """Those that this recording can give. A fixation with no pupil sample has NaN for the pupil's."""
        if response is None or self.pupil is None or self.light is None:
            return self._uncorrected
        return self._with_pupil(response.correct(self.pupil, self.light))

    @cached_property
    def _uncorrected(self) -> Features:
        return self.movement if self.pupil is None else self._with_pupil(self.pupil)

    def _with_pupil(self, pupil: Array) -> Features:
        # The unit is in the name, so that millimetres are never compared with a tracker's own units.
        unit = "mm" if self.pupil_in_mm else "units"
        features = self.movement | _range_and_spread(f"pupil_{unit}", pupil.mean(axis=1), self.runs)
        if pupil.shape[1] == 2:
            features |= _range_and_spread(f"pupil_difference_{unit}", pupil[:, 0] - pupil[:, 1], self.runs)
        return features


def observe(recording: Recording, *, use_pupil: bool = True) -> Observation:
    fixations = find_fixations(recording)
    rows, runs, eyes = fixations.samples, fixations.runs, fixations.eyes
    time, gaze = recording.time[rows], recording.gaze[rows][:, eyes]
    x, y = np.ascontiguousarray(gaze.mean(axis=1).T)
    movement = _spatial(x, y, runs) | _temporal(time, x, y, runs)
    if len(eyes) == 2:
        movement |= _range("left_right_distance", np.hypot(*(gaze[:, 0] - gaze[:, 1]).T), runs)
    pupil = None
    if use_pupil and recording.pupil is not None:
        pupil = _measured_pupils(recording.pupil[rows][:, eyes])
    light = None if pupil is None else light_levels(recording)
    return Observation(
        float(recording.time[0]) if len(recording.time) else 0.0,
        time[runs.first],
        time[runs.last],
        runs,
        movement,
        pupil,
        recording.pupil_in_mm,
        None if light is None else light[rows],
    )


def mostly_known(features: Features) -> Features:
    """Leaves out a feature that most fixations lack, which would otherwise cost those fixations."""
    return {name: values for name, values in features.items() if 2 * np.isnan(values).sum() <= len(values)}


def _measured_pupils(pupil: Array) -> Array | None:
    measured = np.isfinite(pupil).any(axis=0)
    return pupil[:, measured] if measured.any() else None


def _spatial(x: Array, y: Array, runs: Runs) -> Features:
    def width(angle: float) -> Array:
        along = x * np.cos(angle) + y * np.sin(angle)
        return np.asarray(runs.max(along) - runs.min(along))

    widths = np.array([width(angle) for angle in np.linspace(0, np.pi, DIRECTIONS, endpoint=False)])
    from_centre = np.hypot(x - runs.spread(runs.mean(x)), y - runs.spread(runs.mean(y)))
    return _distribution("centre_distance", from_centre, runs) | {
        "pairwise_distance_max": widths.max(axis=0),
        "pairwise_distance_max_x": widths[0],
        "pairwise_distance_max_y": widths[DIRECTIONS // 2],
    }


def _temporal(time: Array, x: Array, y: Array, runs: Runs) -> Features:
    def change(values: Array, within: Runs) -> Array:
        earlier, later = within.pairs(values)
        return np.asarray(later - earlier)

    steps = Runs(runs.lengths - 1)
    seconds = change(time, runs)
    speed = np.hypot(change(x, runs), change(y, runs)) / seconds
    midway = runs.pairs(time)[0] + seconds / 2
    acceleration = change(speed, steps) / change(midway, steps)
    low, high = Runs(runs.lengths - 2).percentiles(acceleration, 10, 90)
    return _distribution("speed", speed, steps) | {
        "acceleration_p10": low,
        "acceleration_p90": high,
        "duration": time[runs.last] - time[runs.first],
    }


def _distribution(name: str, values: Array, runs: Runs) -> Features:
    low, high = runs.percentiles(values, 10, 90)
    return {
        f"{name}_p10": low,
        f"{name}_p90": high,
        f"{name}_mean": runs.mean(values),
        f"{name}_std": runs.std(values),
    }


def _range(name: str, values: Array, runs: Runs) -> Features:
    return {
        f"{name}_min": runs.min(values),
        f"{name}_mean": runs.mean(values),
        f"{name}_max": runs.max(values),
    }


def _range_and_spread(name: str, values: Array, runs: Runs) -> Features:
    return _range(name, values, runs) | {f"{name}_std": runs.std(values)}
