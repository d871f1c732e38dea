"""What a recording says about its person, ready to be summed over any window."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.embedder import Embedder
from gazekey.continuous.noise import noisiness
from gazekey.continuous.shapes import REACH_S, describe
from gazekey.continuous.trace import even_trace
from gazekey.continuous.traits import TICK_S, Trait, measure, summarise
from gazekey.recordings.recording import Recording


class Summary(NamedTuple):
    """One row a window."""

    saccades: Array
    weight: Array  # a clean saccade adds about a half, a blink next to nothing
    shape: Array  # of unit length, or zero without a saccade
    traits: Array


@dataclass(frozen=True)
class Observation:
    saccade_times: Array
    votes: Array  # as the Embedder returns them
    tick_ends: Array
    traits: Array
    noisiness: float = 0.0

    def windows(self, ends: Array, window: float) -> Summary:
        """A saccade counts only if all that describes it lies inside the window."""
        first, last = _rows(self.saccade_times, ends - window + REACH_S, ends - REACH_S)
        running = np.insert(self.votes.cumsum(axis=0, dtype=float), 0, 0, axis=0)
        votes, weights = (running[last] - running[first]).swapaxes(0, 1)
        ticks = _rows(self.tick_ends, ends - window + TICK_S, ends)
        traits = [summarise(self.traits[start:stop]) for start, stop in zip(*ticks, strict=True)]
        shape = unit(votes / (weights + 1))
        return Summary(last - first, weights.mean(axis=1), shape, np.reshape(traits, (-1, len(Trait))))

    def whole(self) -> Summary:
        last = np.r_[self.tick_ends, self.saccade_times].max(initial=0)
        return self.windows(np.array([last + 1]), np.inf)


def observe(recording: Recording, embedder: Embedder, use_pupil: bool) -> Observation:
    if len(recording.time) < 2:
        nothing = np.empty(0)
        return Observation(nothing, np.empty((0, 2, embedder.size)), nothing, np.empty((0, len(Trait))))
    trace = even_trace(recording)
    times, shapes = describe(trace)
    return Observation(times, embedder(shapes), *measure(recording, trace, use_pupil), noisiness(shapes))


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def _rows(times: Array, starts: Array, stops: Array) -> tuple[Array, Array]:
    first = np.searchsorted(times, starts)
    return first, np.maximum(first, np.searchsorted(times, stops, side="right"))
