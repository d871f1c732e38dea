"""How noisy a tracker is. Noise moves everybody's votes the same way, so it has its own strangers."""

import numpy as np

from gazekey.continuous.shapes import NOISE_LAGS_S, Shapes

LAG_S = 0.008  # most trackers can resolve it, and the eye itself drifts little in it
# As `Shapes.tracker` has it; three in four of the fitted EyeLink's people are quieter.
QUIET = 0.5
NOISY = 0.9


def noisiness(shapes: Shapes) -> float:
    """From 0, for a tracker as quiet as those that the network knows best, to 1."""
    column = 2 * NOISE_LAGS_S.index(LAG_S)
    noise = shapes.tracker[:, column : column + 2]
    return float(np.interp(np.median(noise), (QUIET, NOISY), (0, 1))) if len(noise) else 0.0
