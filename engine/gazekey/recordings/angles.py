"""From positions and directions to angles at the eye."""

import numpy as np

from gazekey.common.arrays import Array


def project(positions: Array, centre: Array, distance: Array) -> None:
    """To degrees in place. The eye's distance is given in the units of each axis."""
    positions -= centre
    positions /= distance * (1, -1)
    np.degrees(np.arctan(positions, out=positions), out=positions)


def direction_degrees(right: Array, up: Array, ahead: Array) -> Array:
    """The angles of a line of sight, as `project` gives them for the point where it meets a screen."""
    return np.stack([np.degrees(np.arctan2(side, ahead)) for side in (right, up)], axis=-1)


def median_distance(distances: Array) -> float | None:
    """One distance for the whole recording: a distance per sample would add its noise to the gaze."""
    measured = distances[distances > 0]
    return float(np.median(measured)) if len(measured) else None
