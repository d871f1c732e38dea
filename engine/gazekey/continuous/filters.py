"""Four filters of scipy.ndimage, along the first axis. SciPy would add 140 MB to the login package."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gazekey.common.arrays import Array

SPLINE_POLE = 3**0.5 - 2  # of the cubic B-spline's inverse filter (Unser 1999)
SPLINE_REACH = 28  # samples; beyond it that filter is under 1e-16
MEDIAN_ROWS = 4096  # at a time, which bounds the memory


def gaussian_filter1d(values: Array, sigma: float, axis: int = 0, radius: int | None = None) -> Array:
    radius = int(4 * sigma + 0.5) if radius is None else radius
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    return np.asarray(_windows(values, len(weights), axis) @ (weights / weights.sum()))


def maximum_filter1d(values: Array, size: int) -> Array:
    """Each step doubles the span, so a wide window costs little more than a narrow one."""
    if not len(values):
        return values
    highest, span = _mirrored(values, size, 0), 1
    while span < size:
        step = min(span, size - span)
        highest, span = np.maximum(highest[:-step], highest[step:]), span + step
    return highest


def median_filter(values: Array, size: int) -> Array:
    windows, middle = _windows(values, size, 0), size // 2
    blocks = np.array_split(windows, len(values) // MEDIAN_ROWS + 1)
    return np.concatenate([np.partition(block, middle)[..., middle] for block in blocks])


def cubic_spline(values: Array, places: Array) -> Array:
    """The values between their samples. Past either end they stand still."""
    margin = SPLINE_REACH + 2
    inverse = 3**0.5 * SPLINE_POLE ** np.abs(np.arange(-SPLINE_REACH, SPLINE_REACH + 1))
    coefficients = np.convolve(np.pad(values, margin + SPLINE_REACH, "edge"), inverse, "valid")
    rows = np.floor(places).astype(int)
    past, left = places - rows, 1 - (places - rows)
    weights = (left**3, 4 - 3 * past**2 * (1 + left), 4 - 3 * left**2 * (1 + past), past**3)
    near = coefficients.take(rows[..., None] + margin + np.arange(-1, 3), mode="clip")
    return np.asarray((near * np.stack(weights, axis=-1)).sum(axis=-1) / 6)


def _windows(values: Array, size: int, axis: int) -> Array:
    if not values.shape[axis]:
        return np.empty((*values.shape, size), values.dtype)
    return sliding_window_view(_mirrored(values, size, axis), size, axis)


def _mirrored(values: Array, size: int, axis: int) -> Array:
    margins = [(0, 0)] * values.ndim
    margins[axis] = (size // 2, (size - 1) // 2)
    return np.pad(values, margins, "symmetric")
