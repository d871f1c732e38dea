"""Made-up readers, whose saccades differ in speed, curvature and wobble."""

from dataclasses import dataclass, replace

import numpy as np

from gazekey.recordings.recording import Recording


@dataclass(frozen=True)
class Reader:
    slowness: float = 1.0
    curve: float = 0.05
    wobble: float = 0.3  # degrees
    wobble_hz: float = 50.0
    pupil: float = 4.0
    offset: float = 0.5  # between the eyes' gaze


OWNER = Reader()
STRANGER = Reader(slowness=1.5, curve=-0.06, wobble=0.05, wobble_hz=30, pupil=2.8, offset=-2.5)


def onsets(seconds, seed):
    times = np.cumsum(np.random.default_rng(seed).uniform(0.2, 0.35, int(seconds * 5) + 1))
    return times[times < seconds - 0.15]


def reading(reader=OWNER, seed=0, *, seconds=20.0, rate=250, eyes=1, pupil=False, noise=0.01):
    random = np.random.default_rng(seed + 1000)
    time = np.arange(round(seconds * rate)) / rate
    path = np.zeros((len(time), 2)) + np.array([-6, 0])
    across = 0
    for onset in onsets(seconds, seed):
        jump = -across if across > 10 else random.uniform(2, 4)
        across += jump
        duration = reader.slowness * (0.021 + 0.0022 * abs(jump))
        done = np.clip((time - onset) / duration, 0, 1)
        after = np.maximum(time - onset - 0.7 * duration, 0)
        wobble = reader.wobble * np.sin(2 * np.pi * reader.wobble_hz * after) * np.exp(-after / 0.015)
        path[:, 0] += jump * done**2 * (3 - 2 * done) + np.sign(jump) * wobble
        path[:, 1] += jump * reader.curve * np.sin(np.pi * done) ** 2
    gaze = path[:, None] + random.normal(0, noise, (len(time), eyes, 2))
    gaze[:, 1:, 0] += reader.offset
    sizes = reader.pupil + random.normal(0, 0.02, (len(time), eyes))
    return Recording(time, gaze, sizes if pupil else None, pupil)


def blind(recording, start=-np.inf, stop=np.inf, eye=slice(None)):
    gaze = recording.gaze.copy()
    gaze[(recording.time >= start) & (recording.time < stop), eye] = np.nan
    return replace(recording, gaze=gaze)


def staring(seconds, rate=250):
    time = np.arange(round(seconds * rate)) / rate
    return Recording(time, np.random.default_rng(0).normal(0, 0.01, (len(time), 1, 2)))
