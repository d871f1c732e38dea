"""Has the workers make those pieces of a campaign that its folder lacks."""

import heapq
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tqdm import tqdm

from gazekey.models.catalogue import default_folder
from gazekey.models.fetch import fetch
from gazekey_attacks import eberz, ma2018
from gazekey_attacks.planning.plan import Campaign, Case
from gazekey_attacks.running.batch import Batch, CutShort, batches, play
from gazekey_attacks.running.folder import Job, Pieces
from gazekey_attacks.running.groundwork import Groundwork
from gazekey_attacks.running.workers import Workers


class Work:
    def __init__(
        self, campaign: Campaign, pieces: Pieces, deadline: float = math.inf, *, quiet: bool = False
    ) -> None:
        self._campaign, self._pieces, self._deadline = campaign, pieces, deadline
        self._quiet = quiet
        self.ground = Groundwork(campaign, pieces)
        self.cut_short: dict[str, CutShort] = {}  # reported, but not saved, so that they run again

    def do(self, cases: Sequence[Case], workers: Workers) -> None:
        looks, faces = any(case.needs_look for case in cases), any(case.needs_faces for case in cases)
        if looks or faces or self._campaign.ma2018:
            fetch(default_folder(), allow_copy=True)  # once, before the workers would all try
        for person in range(len(self._campaign.cast.portraits)):
            self._campaign.cast.face(person)  # a bad one is refused before any work
        first = [*eberz.jobs(self._campaign), *self.ground.jobs(looks=looks, faces=faces)]
        self._do("Preparing", workers, lambda: first)
        self._do("Enrolling", workers, lambda: self.ground.enrolments(cases))
        self._do("Recording", workers, lambda: ma2018.jobs(self._campaign))
        self._do("Fitting", workers, lambda: ma2018.analyses(self._campaign, self._pieces))
        self._do("Trials", workers, lambda: map(self._job, self._in_turn(cases)))

    def played(self, case: Case) -> Iterator[dict[str, Any]]:
        for batch in self._batches(case):
            if batch.name in self.cut_short:
                yield self.cut_short[batch.name].played
            elif self._pieces.has(batch.name):
                yield self._pieces.load(batch.name)

    def _batches(self, case: Case) -> Iterator[Batch]:
        if self.ground.is_ready_for(case):
            yield from batches(
                case, [*self.ground.looks] if case.needs_look else range(self._campaign.people)
            )

    def _in_turn(self, cases: Sequence[Case]) -> Iterator[Batch]:
        """All cases advance together, so a run that is cut short has some of each."""

        def with_progress(case: Case) -> Iterator[tuple[float, Batch]]:
            done = 0
            for batch in self._batches(case):
                yield done / case.trials, batch
                done += len(batch.trials)

        return (batch for _, batch in heapq.merge(*map(with_progress, cases), key=lambda pair: pair[0]))

    def _job(self, batch: Batch) -> Job:
        case, bare = batch.case, replace(self._campaign, cases=(), gates=())
        look = self.ground.look(case, batch.victim)
        faces = self.ground.faces(batch.victim) if case.needs_faces else {}
        return batch.name, partial(play, bare, batch, look, faces)

    def _do(self, title: str, workers: Workers, jobs: Callable[[], Iterable[Job]]) -> None:
        """`jobs` is called once to count them and once to run them, so that no list of them is kept."""
        has = self._pieces.has
        total = done = 0
        for name, _ in jobs():
            total, done = total + 1, done + has(name)
        left = (
            partial(_named, *job) for job in jobs() if not has(job[0]) and time.monotonic() < self._deadline
        )
        if done < total:
            for name, piece in tqdm(
                workers(left), title, total, initial=done, unit=" jobs", disable=self._quiet or None
            ):
                if isinstance(piece, CutShort):
                    self.cut_short[name], self._deadline = piece, -math.inf
                else:
                    self._pieces.save(name, piece)


def _named(name: str, make: Callable[[], Any]) -> tuple[str, Any]:
    return name, make()
