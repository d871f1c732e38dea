"""Section 4.3: one user's pupil response to screen brightness and ambient light."""

from dataclasses import dataclass

import numpy as np

from gazekey.common.arrays import Array
from gazekey.recordings.recording import Recording

LEAST_CHANGE = 0.02  # a light whose standard deviation is a smaller share of its mean was constant
COLLINEAR = 0.05  # lights that changed in step share one slope, since nothing tells them apart


def light_levels(recording: Recording) -> Array | None:
    """Samples x (screen brightness, log of ambient lux), each held until its next reading."""
    screen, lux = recording.screen_brightness, recording.ambient_lux
    if screen is None and lux is None:
        return None
    unknown = np.full(len(recording.time), np.nan)
    # Lux spans decades, and the pupil follows its logarithm.
    ambient = unknown if lux is None else np.log1p(np.maximum(lux, 0))
    return np.column_stack([_held(unknown if screen is None else screen), _held(ambient)])


@dataclass(frozen=True)
class LightResponse:
    usual: Array  # each light's mean level in training
    slopes: Array  # lights x eyes

    def correct(self, pupil: Array, light: Array) -> Array:
        """Equation 2, up to a constant: the pupil as it would be in the training's mean light."""
        slopes = self.slopes
        if slopes.shape[1] != pupil.shape[1]:
            slopes = slopes.mean(axis=1, keepdims=True)
        return np.asarray(pupil - np.nan_to_num(light - self.usual) @ slopes)


def fit_light_response(pupil: Array, light: Array) -> LightResponse | None:
    """Linear regression of each pupil on the lights that changed. None if neither did."""
    measured = np.isfinite(pupil).all(axis=1)
    pupil, light = pupil[measured], light[measured]
    usual, spread = np.zeros(2), np.zeros(2)
    for source, levels in enumerate(light.T):
        if len(known := levels[np.isfinite(levels)]):
            usual[source], spread[source] = known.mean(), known.std()
    changed = spread > LEAST_CHANGE * np.abs(usual)
    if not changed.any():
        return None
    standard = np.nan_to_num(light - usual)[:, changed] / spread[changed]
    slopes = np.zeros((2, pupil.shape[1]))
    fitted = np.linalg.lstsq(standard, pupil - pupil.mean(axis=0), rcond=COLLINEAR)[0]
    slopes[changed] = fitted / spread[changed, None]
    return LightResponse(usual, slopes)


def _held(levels: Array) -> Array:
    latest = np.maximum.accumulate(np.where(np.isfinite(levels), np.arange(len(levels)), 0))
    return np.asarray(levels[latest])
