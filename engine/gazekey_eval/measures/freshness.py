"""Recorded dot tasks through the engine's scorer: as they happened, and replayed against new targets."""

import itertools
import os
import statistics
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from gazekey.auth.challenge.freshness import USUAL_JUMPS, Chooser, FreshnessTest, choose_with
from gazekey.auth.challenge.targets import TargetPool
from gazekey.auth.challenge.timing import Timing, settled
from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey_eval.readers.read import Reader, read_recording

TRACKER_NOISE_DEG = 0.55
TARGET_GRID_DEG = 0.5
MAX_PLACES = 5000
REPLAYS_PER_TASK = 500


@dataclass(frozen=True)
class Result:
    attempts: int
    false_rejects: int
    median_jumps: float  # after the starting dot; a failed attempt counts as one over the limit
    replay_trials: int
    replay_accepts: int


def evaluate_freshness(
    files: Sequence[Path],
    noise: Array,
    replays: int,
    alpha: float,
    seed: int,
    *,
    read: Reader = read_recording,
    jobs: int | None = None,
) -> Result:
    with ProcessPoolExecutor(jobs or len(os.sched_getaffinity(0))) as workers:
        by_file = workers.map(partial(read_attempts, read=read), files)
        progress = tqdm(by_file, "Reading", len(files), disable=None, leave=False)
        attempts = np.array(list(itertools.chain.from_iterable(progress)))
        if not len(attempts):
            raise BadInputError(
                f"No recording has {USUAL_JUMPS} jumps in a row, at least 0.4 s apart, in its target columns."
            )
        places, targets = np.unique(attempts[..., :2].reshape(-1, 2), axis=0, return_inverse=True)
        if len(places) > MAX_PLACES:
            raise BadInputError(f"The targets take over {MAX_PLACES} places. Are they in degrees?")
        # The task's own places, all equally likely, and no jump shorter than it ever made.
        shortest = np.linalg.norm(np.diff(attempts[..., :2], axis=1), axis=2).min()
        pool = TargetPool(places, places, np.ones(len(places)), shortest - 1e-9)
        scorer = _Scorer(pool, noise, alpha)

        rng = np.random.default_rng(seed)
        jumps = [
            scorer.jumps_to_pass(gaze, _as_recorded(shown), rng)
            for gaze, shown in zip(attempts[..., 2:], targets.reshape(len(attempts), -1), strict=True)
        ]
        batches = np.array_split(np.arange(replays) % len(attempts), replays // REPLAYS_PER_TASK + 1)
        counts = workers.map(
            scorer.replay, (attempts[batch, :, 2:] for batch in batches), rng.spawn(len(batches))
        )
        accepts = sum(tqdm(counts, "Replaying", len(batches), disable=None, leave=False))
    median = statistics.median(USUAL_JUMPS + 1 if count is None else count for count in jumps)
    return Result(len(jumps), jumps.count(None), median, replays, accepts)


def read_attempts(file: Path, read: Reader = read_recording) -> list[Array]:
    """Each is a starting dot and its jumps: rows of the target, then the gaze in the engine's window."""
    recording, timing = read(file), Timing()
    if recording.target is None or len(recording.time) < 2:
        return []
    time, gaze = recording.time, recording.mean_gaze()
    shown = np.flatnonzero(np.isfinite(recording.target).all(axis=1))
    places = np.round(recording.target[shown] / TARGET_GRID_DEG) * TARGET_GRID_DEG
    moved = np.diff(places, axis=0, prepend=np.nan).any(axis=1)
    starts = time[shown[moved]]
    attempts, steps = [], list[Array]()
    for place, start, end in zip(places[moved], starts, [*starts[1:], time[-1]], strict=False):
        if end - start < timing.pace - 1 / recording.rate_hz:
            steps = []
            continue
        opens, closes = np.searchsorted(time, (start + timing.opens, start + timing.closes))
        reading = settled(gaze[opens:closes])
        steps.append(np.append(place, (np.nan, np.nan) if reading is None else reading))
        if len(steps) > USUAL_JUMPS:
            attempts.append(np.array(steps))
            steps = steps[-1:]
    return attempts


def _as_recorded(targets: Array) -> Chooser:
    remaining = iter(targets.tolist())
    return lambda *_: next(remaining)


@dataclass(frozen=True)
class _Scorer:
    pool: TargetPool
    noise: Array
    alpha: float

    def jumps_to_pass(self, gaze: Array, choose: Chooser, rng: np.random.Generator) -> int | None:
        """The scorer is told the noise, as an enrolment would tell it."""
        test = FreshnessTest(self.pool, np.hypot(self.noise, TRACKER_NOISE_DEG), self.alpha, choose)
        for reading in gaze + rng.normal(0, self.noise, gaze.shape):
            test.draw()
            test.score(reading)
            if test.passed or test.failed:
                break
        return test.scored - 1 if test.passed else None

    def replay(self, attempts: Array, rng: np.random.Generator) -> int:
        return sum(self.jumps_to_pass(gaze, choose_with(rng), rng) is not None for gaze in attempts)
