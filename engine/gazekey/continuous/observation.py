"""What a recording says about its person, ready to be summed over any window."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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
    votes: Array  # x 2 x size: the Embedder's, summed
    traits: Array

    @property
    def weight(self) -> Array:
        """A clean saccade adds about a half, a blink next to nothing."""
        return np.asarray(self.votes[:, 1].mean(axis=1))

    @property
    def shape(self) -> Array:
        """Of unit length, or zero without a saccade."""
        return unit(self.votes[:, 0] / (self.votes[:, 1] + 1))


@dataclass(frozen=True)
class Observation:
    saccade_times: Array
    votes: Array  # as the Embedder returns them
    tick_ends: Array
    traits: Array
    noisiness: float = 0.0
    moves: Array = field(default_factory=lambda: np.empty((0, 2)))  # of each saccade, degrees

    def windows(self, ends: Array, window: float) -> Summary:
        """A saccade counts only if all that describes it lies inside the window."""
        first, last = _rows(self.saccade_times, ends - window + REACH_S, ends - REACH_S)
        running = np.insert(self.votes.cumsum(axis=0, dtype=float), 0, 0, axis=0)
        ticks = _rows(self.tick_ends, ends - window + TICK_S, ends)
        traits = [summarise(self.traits[start:stop]) for start, stop in zip(*ticks, strict=True)]
        return Summary(last - first, running[last] - running[first], np.reshape(traits, (-1, len(Trait))))

    def whole(self) -> Summary:
        last = np.r_[self.tick_ends, self.saccade_times].max(initial=0)
        return self.windows(np.array([last + 1]), np.inf)


def observe(recording: Recording, embedder: Embedder, use_pupil: bool) -> Observation:
    if len(recording.time) < 2:
        nothing = np.empty(0)
        return Observation(nothing, np.empty((0, 2, embedder.size)), nothing, np.empty((0, len(Trait))))
    trace = even_trace(recording)
    times, shapes = describe(trace)
    ticks = measure(recording, trace, use_pupil)
    return Observation(times, embedder(shapes), *ticks, noisiness(shapes), shapes.move)


def stacked(summaries: Sequence[Summary]) -> Summary:
    return Summary(*map(np.concatenate, zip(*summaries, strict=True)))


def pooled(summaries: Sequence[Summary]) -> Summary:
    """Windows that do not overlap, as one."""
    saccades, votes, traits = stacked(summaries)
    return Summary(saccades.sum(keepdims=True), votes.sum(axis=0, keepdims=True), summarise(traits)[None])


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def _rows(times: Array, starts: Array, stops: Array) -> tuple[Array, Array]:
    first = np.searchsorted(times, starts)
    return first, np.maximum(first, np.searchsorted(times, stops, side="right"))
