"""How noisy a tracker is, and how that moves the network's answer on made-up saccades.

The network was fitted on quiet trackers. On a noisy one it moves everybody the same way, and strangers
would seem alike.
"""

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.embedder import Embedder
from gazekey.continuous.filters import gaussian_filter1d
from gazekey.continuous.shapes import NOISE_LAGS_S, REACH_S, Shapes, describe
from gazekey.continuous.trace import even_trace
from gazekey.recordings.recording import Recording

LAG_S = 0.008  # most trackers can resolve it, and the eye itself drifts little in it
# As `Shapes.tracker` has it; three in four of the fitted EyeLink's people are quieter.
QUIET = 0.5
NOISY = 0.9
RATE_HZ = 500
SACCADES = 300
FILTER_S = 0.002
GAP_SAMPLES = 10  # between saccades, so that each can start from the centre


def noisiness(shapes: Shapes) -> float:
    """From 0, for a tracker as quiet as those that the network knows best, to 1."""
    column = 2 * NOISE_LAGS_S.index(LAG_S)
    noise = shapes.tracker[:, column : column + 2]
    return float(np.interp(np.median(noise), (QUIET, NOISY), (0, 1))) if len(noise) else 0.0


def noise_shifts(embedder: Embedder) -> Array:
    """A row for each kind of noise: the mean vote with it, less that on a quiet tracker. Never varies."""
    random = np.random.default_rng(0)
    gaze = _saccades(random)
    white = random.standard_normal(gaze.shape)
    filtered = gaussian_filter1d(white, FILTER_S * RATE_HZ, axis=0)
    filtered /= filtered.std()
    noises_deg = (0.01 * filtered, 0.025 * filtered, 0.05 * filtered, 0.05 * white)
    quiet, *noisy = (_mean_vote(embedder, gaze + noise) for noise in noises_deg)
    return np.asarray(noisy - quiet)


def _saccades(random: np.random.Generator) -> Array:
    """Samples x 2. Strokes of 1 to 12 degrees, most of them sideways, each with its own bend and ringing."""

    def between(low: float, high: float) -> Array:
        return random.uniform(low, high, (SACCADES, 1))

    time = np.arange(-REACH_S, 1.5 * REACH_S, 1 / RATE_HZ)
    size = np.exp(between(0, 2.5))
    sideways = np.pi * (between(0, 1) < 0.35) + between(-0.1, 0.1)
    heading = np.exp(1j * np.where(between(0, 1) < 0.6, sideways, between(0, 2 * np.pi)))
    seconds = (0.02 + 0.0025 * size) * between(0.8, 1.3)
    phase, late = np.clip(time / seconds, 0, 1), np.maximum(time - 0.7 * seconds, 0)
    stroke = phase**3 * (10 - 15 * phase + 6 * phase**2)
    bend = 1j * between(-0.06, 0.06) * np.sin(np.pi * phase) ** 2
    fading = np.exp(-late / between(0.008, 0.02)) * (1 - np.exp(-late / 0.004))
    ringing = between(-0.06, 0.35) * fading * np.sin(2 * np.pi * between(20, 40) * late)
    places = heading * (size * (stroke + bend) + np.sqrt(size) * ringing)
    places[:, :GAP_SAMPLES] = complex(np.nan, np.nan)
    return np.column_stack([places.real.ravel(), places.imag.ravel()])


def _mean_vote(embedder: Embedder, gaze: Array) -> Array:
    _, shapes = describe(even_trace(Recording(np.arange(len(gaze)) / RATE_HZ, gaze[:, None])))
    votes, weights = embedder(shapes).sum(axis=0, dtype=float)
    return np.asarray(votes / weights)
