"""Roughly how much of the screen's light shows on the face. It uses nothing enrolled, and judges nobody."""

import numpy as np

from gazekey.common.arrays import Array

DELAYS = np.arange(0.02, 0.42, 0.02)  # seconds from sending a tint to the middle of its step
RECENT_SECONDS = 1.5


def swing(times: Array, skin: Array, sent: Array, sizes: Array) -> tuple[float, float]:
    """How far the skin's colour moves from full violet to full green, and the root of its summed squares.

    Noise alone gives the second about the noise of one frame, however many there are.
    """
    if len(times) < 2:
        return 0.0, 0.0
    recent = times > times[-1] - RECENT_SECONDS
    levels = np.append(0, sizes.cumsum())[np.searchsorted(sent, times[recent] - DELAYS[:, None])]
    levels -= levels.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(levels, axis=1) + 1e-6
    signals = levels @ skin[recent] / lengths
    best = signals.argmax()
    return float(signals[best] / lengths[best]), float(signals[best])
