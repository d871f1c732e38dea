"""How a change of tint comes out in a camera's frames, before any denoising.

The panel changes from top to bottom and then fades to its new colour. Each frame gathers that over its
exposure, which depends on the room. Only the step's start is the same in every room and at every frame rate.
"""

import numpy as np

from gazekey.common.arrays import Array

# Seconds.
TICK = 0.002
SCAN = 0.016  # one refresh
PANEL_FADES = (0.006, 0.013)  # time constants: of a quick panel, and of a usual one
EXPOSURES = np.array([0.002, 0.01, 0.018, 0.026, 0.034, 0.042, 0.05, 0.058, 0.066, 0.076, 0.088, 0.1, 0.11])
LENGTH = 0.22  # by then every step is complete
SLACK = 0.011  # beyond the interval between frames, an exposure stands for a slower panel


def _shape(exposure: float, fade: float) -> Array:
    ticks = np.arange(0, LENGTH, TICK)
    spread = np.convolve(np.ones(round(exposure / TICK)), np.ones(round(SCAN / TICK)))
    risen = np.convolve(spread, np.exp(-ticks / fade))[: len(ticks)].cumsum()
    return np.append(0, risen / risen[-1]).astype(np.float32)


_SHAPES = np.array([[_shape(exposure, fade) for fade in PANEL_FADES] for exposure in EXPOSURES])


def shapes_for(interval: float) -> Array:
    """Shapes x ticks: every one that a camera with this interval between its frames could give."""
    return _SHAPES[: max(np.searchsorted(EXPOSURES, interval + SLACK), 1)].reshape(-1, _SHAPES.shape[-1])


def risen(shapes: Array, since: Array) -> Array:
    """From 0 to 1, that many seconds after the start."""
    return np.asarray(np.take(shapes, (since / TICK + 0.5).astype(int), axis=-1, mode="clip"))


def levels(shapes: Array, times: Array, starts: Array, sizes: Array) -> Array:
    """Of steps that start then and have those sizes. A step is complete once the next has started."""
    latest = (np.searchsorted(starts, times) - 1).clip(0)
    before, sizes = (sizes.cumsum() - sizes).astype(np.float32), sizes.astype(np.float32)
    return np.asarray(before[latest] + sizes[latest] * risen(shapes, times - starts[latest]))
