"""Calibrates an enrolment's gaze, and foretells whether logins will pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gazekey.auth.challenge.calibration import AGAINST_CORNERS, AGAINST_SKIN, PERSONAL, Calibration, calibrate
from gazekey.common.arrays import Array
from gazekey.common.sample import Sample
from gazekey.common.stimulus import Area

# Nats a reading, from real stills with simulated noise added.
GOOD_INFORMATION = 2.0
USABLE_INFORMATION = 0.8
GLARE_SHARE = 0.25  # of the frames
DARK = 40  # the face's brightness, of 255
FAR_MM = 750
SMALL_AREA_MM = 200

GLARE = "Your lenses mirror the screen: tilt the screen or your glasses, or light your face more."


@dataclass(frozen=True)
class GazeQuality:
    calibration: Calibration
    alternatives: tuple[Calibration, ...]
    error_deg: float  # of the best of them
    information: float

    @classmethod
    def of(cls, features: Array, targets: Array, tracks: Array) -> "GazeQuality":
        fits = [
            calibrate(features, targets, tracks, prior) for prior in (PERSONAL, AGAINST_SKIN, AGAINST_CORNERS)
        ]
        personal, *alternatives = (fit.calibration for fit in fits)
        error = min(float(np.hypot(*fit.calibration.noise_deg)) for fit in fits)
        return cls(personal, tuple(alternatives), error, max(fit.information for fit in fits))

    @property
    def is_good(self) -> bool:
        return self.information >= GOOD_INFORMATION

    @property
    def is_usable(self) -> bool:
        return self.information >= USABLE_INFORMATION

    def advice(self, samples: Sequence[Sample], area: Area) -> list[str]:
        """What stands in the way, as far as the pictures show it."""
        causes = list(_causes(samples, area))
        return causes if causes or self.is_good else ["Keep your eyes on the dot."]


def _causes(samples: Sequence[Sample], area: Area) -> Iterator[str]:
    if np.mean([sample.has_glare for sample in samples]) >= GLARE_SHARE:
        yield GLARE
    if np.median([sample.brightness for sample in samples]) < DARK:
        yield "Put more light on your face."
    if np.median([sample.distance_mm for sample in samples]) > FAR_MM:
        yield "Sit closer."
    if area.width_mm < SMALL_AREA_MM:
        yield "Make the terminal larger."
