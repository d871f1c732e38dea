"""How wide a typical pupil is in the recorded light, moment by moment."""

import numpy as np

from gazekey.common.arrays import Array
from gazekey.recordings.recording import Recording

# Log diameter against log light, within people, in the data of Lazar and Spitschan (2024).
# `gazekey evaluate pupil` measures both numbers.
SLOPE = -0.09
SLOPE_SPREAD = 0.25  # between people, as a share of the slope
RESPONSIVE_LUX = (3.0, 3000.0)
WHITE_SCREEN_LUX = 80.0  # at the eye, from a desktop screen
USUAL_AMBIENT_LUX = 50.0
USUAL_BRIGHTNESS = 0.5
LATENCY_S = 0.25
NARROWING_S = 0.4  # time constants: a pupil closes faster than it opens
WIDENING_S = 2.0


def expected_pupil(recording: Recording, times: Array) -> Array:
    """Log diameter, up to a constant, at increasing times. NaN if no light was recorded."""
    screen = _held(recording.time, recording.screen_brightness, times - LATENCY_S)
    ambient = _held(recording.time, recording.ambient_lux, times - LATENCY_S)
    if np.isnan(screen).all() and np.isnan(ambient).all():
        return np.full(len(times), np.nan)
    screen = np.where(screen > 1, screen / 100, screen)  # given in percent
    lux = WHITE_SCREEN_LUX * np.nan_to_num(screen, nan=USUAL_BRIGHTNESS)
    lux += np.nan_to_num(ambient, nan=USUAL_AMBIENT_LUX)
    steady = SLOPE * np.log(np.clip(lux, *RESPONSIVE_LUX))
    sizes = steady.copy()
    for at, seconds in enumerate(np.diff(times), 1):
        behind = sizes[at - 1] - steady[at]
        sizes[at] += behind * np.exp(-seconds / (NARROWING_S if behind > 0 else WIDENING_S))
    return np.asarray(sizes)


def _held(time: Array, levels: Array | None, times: Array) -> Array:
    """Light sensors report seldom, so each reading stands until the next."""
    if levels is None or not (known := np.isfinite(levels)).any():
        return np.full(len(times), np.nan)
    return np.asarray(levels[known].take(np.searchsorted(time[known], times, side="right") - 1, mode="clip"))
