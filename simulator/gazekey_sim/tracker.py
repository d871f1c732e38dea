"""Eye trackers: what they add to the true gaze and pupil, and when they lose the eyes."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal

import numpy as np

from gazekey.common.arrays import Array
from gazekey_sim.eyes import SHUT_AT_CLOSURE
from gazekey_sim.people.wander import Wander
from gazekey_sim.scenario_file import Between
from gazekey_sim.traits import Traits

LID_DRAG_DEG = 6.0  # a lid over the pupil's top pulls its centre down
LOWEST_DEG = -20.0  # the lids hide eyes that look at the keyboard
GLASSES_NOISE, GLASSES_LOSSES = 1.4, 3.0
GENERIC_ERROR = 3.0  # times that of a user's own calibration
FILTER_SECONDS = 0.002
SEAT_SECONDS = 30.0  # how long an error from leaning or shifting lasts
NOISE_LEVEL_SECONDS = 0.6  # a real level changes from fixation to fixation, and little between sittings
PUPIL_ERROR_SECONDS, PUPIL_ERROR_SMOOTHING = 0.6, 0.1
UNITS_PER_SQUARE_MM = 150.0


@dataclass(frozen=True)
class Tracker:
    """The defaults are a remote research tracker, like the one that Eberz et al. used."""

    PRESETS: ClassVar[dict[str, "Tracker"]]

    rate_hz: Annotated[float, Between(30, 2000)] = 500.0
    eyes: Literal[1, 2] = 2
    calibration: Literal["user", "generic"] = "user"
    accuracy_deg: Annotated[float, Between(0, 10)] = 0.4  # each eye's offset on each axis, after calibrating
    gain_error: Annotated[float, Between(0, 0.3)] = 0.03
    noise_deg: Annotated[float, Between(0, 5)] = 0.05
    noise_seconds: Annotated[float, Between(0, 1)] = 0.002  # its memory
    noise_wander: Annotated[float, Between(0, 1)] = 0.4  # the spread of its log level within a sitting
    losses_per_second: Annotated[float, Between(0, 20)] = 0.05
    loss_seconds: Annotated[float, Between(0, 10)] = 0.05
    trouble_spread: Annotated[float, Between(0, 2)] = 0.0  # makes some sittings far worse than most
    pupil: Literal["mm", "units", "none"] = "mm"  # units are an area, scaled by the camera's set-up
    pupil_every: Annotated[int, Between(1, 100)] = 1  # samples
    pupil_noise: Annotated[float, Between(0, 0.3)] = 0.005  # as a share of the size
    pupil_wander: Annotated[float, Between(0, 0.3)] = 0.017  # each pupil's own slow error, likewise
    pupil_scale_error: Annotated[float, Between(0, 0.5)] = 0.015  # from one sitting to the next
    records_light: bool = True


_EYELINK = Tracker(
    1000,
    1,
    noise_deg=0.013,
    noise_wander=0.2,
    losses_per_second=0.008,
    loss_seconds=0.4,
    trouble_spread=0.8,
    pupil_noise=0.001,
    pupil_wander=0,
    records_light=False,
)
Tracker.PRESETS = {
    "remote500": Tracker(),
    "eyelink1000": replace(_EYELINK, pupil="units"),
    "eyelink250": replace(_EYELINK, rate_hz=250, pupil="none"),
    "tobii120": Tracker(
        120,
        calibration="generic",
        noise_deg=0.25,
        noise_seconds=0.04,
        losses_per_second=1.2,
        loss_seconds=0.12,
        pupil_every=3,
        pupil_noise=0.02,
        records_light=False,
    ),
    "consumer60": Tracker(60, accuracy_deg=0.7, noise_deg=0.25, losses_per_second=0.3, pupil_noise=0.02),
}


class Tracking:
    """One tracker on one sitter. A user calibration cancels the offsets of `owner`'s eyes, whoever sits."""

    def __init__(self, tracker: Tracker, sitter: Traits, owner: Traits, rng: np.random.Generator) -> None:
        self._tracker, self._rng = tracker, rng
        eyes, generic = tracker.eyes, tracker.calibration == "generic"
        apart = _apart(sitter) - (0 if generic else _apart(owner))
        # A generic calibration is never repeated, so it cannot err differently for the two eyes.
        missed = (
            GENERIC_ERROR * rng.standard_normal((2, 1, 2)) if generic else rng.standard_normal((2, eyes, 2))
        )
        self._offset = tracker.accuracy_deg * missed[0] + np.outer((0.5, -0.5), apart)[:eyes]
        trouble = rng.lognormal(0, tracker.trouble_spread) if tracker.trouble_spread else 1
        self._gain = 1 + trouble * tracker.gain_error * missed[1]
        self._noise_deg = tracker.noise_deg * sitter.tracking_noise * (GLASSES_NOISE if sitter.glasses else 1)
        self._losses = tracker.losses_per_second * (GLASSES_LOSSES if sitter.glasses else 1)
        self._losses *= (trouble * sitter.tracking_noise) ** 2
        self._noise = Wander(tracker.noise_seconds, tracker.rate_hz, 2 * eyes, rng, FILTER_SECONDS)
        self._noise_level = Wander(NOISE_LEVEL_SECONDS, tracker.rate_hz, 1, rng)
        self._pupil_error = Wander(PUPIL_ERROR_SECONDS, tracker.rate_hz, eyes, rng, PUPIL_ERROR_SMOOTHING)
        self._seat = Wander(SEAT_SECONDS, tracker.rate_hz, 2, rng)
        self._pupil_scale = rng.lognormal(0, tracker.pupil_scale_error)
        self._lost_until = np.full(eyes, -np.inf)

    def measure(self, time: Array, gaze: Array, closure: Array, pupil_mm: Array) -> tuple[Array, Array]:
        """From the truth, with two eyes, to the gaze and pupil of a recording."""
        tracker, rows = self._tracker, len(time)
        gaze = gaze[:, : tracker.eyes]
        offset = self._offset + tracker.accuracy_deg / 3 * self._seat.take(rows)[:, None]
        noise_deg = self._noise_deg * np.exp(tracker.noise_wander * self._noise_level.take(rows))
        seen = gaze * self._gain + offset + (noise_deg * self._noise.take(rows)).reshape(gaze.shape)
        seen[..., 1] -= LID_DRAG_DEG * closure[:, None] ** 2
        pupil = pupil_mm[:, : tracker.eyes] * self._pupil_scale * (1 - closure[:, None] ** 2)
        pupil *= self._rng.normal(1, tracker.pupil_noise, pupil.shape)
        pupil *= np.exp(tracker.pupil_wander * self._pupil_error.take(rows))
        if tracker.pupil == "units":
            pupil = UNITS_PER_SQUARE_MM * pupil**2
        pupil[np.rint(time * tracker.rate_hz) % tracker.pupil_every > 0] = np.nan
        lost = (closure > SHUT_AT_CLOSURE)[:, None] | (gaze[..., 1] < LOWEST_DEG) | self._dropouts(time)
        seen[lost] = pupil[lost] = np.nan
        return seen, pupil

    def _dropouts(self, time: Array) -> Array:
        begins = self._rng.random((len(time), self._tracker.eyes)) < self._losses / self._tracker.rate_hz
        until = np.where(begins, time[:, None], self._lost_until)
        until[begins] += self._rng.exponential(self._tracker.loss_seconds, begins.sum())
        until = np.maximum.accumulate(until)
        self._lost_until = until[-1]
        return np.asarray(time[:, None] < until)


def _apart(traits: Traits) -> Array:
    return np.array([traits.eye_offset_x_deg, traits.eye_offset_y_deg])
