"""How well the exported networks do on people whom they never saw."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import sem, t

from gazekey.common.arrays import Array
from gazekey.ma2018.inputs import Crops
from gazekey.ma2018.route import DROPPED_SECONDS, FPS
from gazekey.ma2018.streams import Streams
from gazekey_sim.ma2018.footage import Footage

FIRST_UNSEEN = 500_000
SETTLING_FRAMES = DROPPED_SECONDS * FPS


def gaze_error_cm(streams: Streams, frames: Footage) -> float:
    crops = map(Crops._make, zip(*(frames[name] for name in Crops._fields), strict=True))
    return float(np.hypot(*(np.array([*map(streams.gaze_cm, crops)]) - frames["gaze_cm"]).T).mean())


def prediction_errors(streams: Streams, heads: Array) -> Array:
    """For each frame after the first second, in grey levels of 255: PredNet's error, and a copy's."""
    state, predictions = streams.blank, []
    for head in heads:
        prediction, state = streams.predict(head, state)
        predictions.append(prediction)
    guesses = np.array([predictions[SETTLING_FRAMES:], heads[SETTLING_FRAMES - 1 : -1]], np.float32)
    return np.asarray(255 * np.abs(guesses - heads[SETTLING_FRAMES:]).mean(axis=(2, 3)).T)


def mean_with_interval(values: Sequence[float] | Array) -> str:
    mean, reach = np.mean(values), t.ppf(0.975, len(values) - 1) * sem(values)
    return f"{mean:.2f} ({mean - reach:.2f} to {mean + reach:.2f})"
