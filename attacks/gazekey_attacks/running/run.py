"""Runs what is left of a campaign, then reports on all that is done."""

import fnmatch
import heapq
import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from gazekey.common.errors import BadInputError
from gazekey.models.catalogue import default_folder
from gazekey.models.fetch import fetch
from gazekey_attacks import eberz, ma2018
from gazekey_attacks.planning.plan import Campaign, Case
from gazekey_attacks.planning.plugin import AttackError
from gazekey_attacks.reports.report import write_report
from gazekey_attacks.running.batch import Batch, CutShort, batches, play, unpack
from gazekey_attacks.running.folder import Job, Pieces, claim
from gazekey_attacks.running.groundwork import Groundwork
from gazekey_attacks.running.identity import identity
from gazekey_attacks.running.workers import Workers, hire
from gazekey_sim.scenario_file import suggest


def run_campaign(
    campaign: Campaign,
    folder: Path,
    jobs: int | None = None,
    scheduler: str | None = None,
    only: Sequence[str] = (),
    max_seconds: float | None = None,
) -> dict[str, Any]:
    """Returns what report.json holds."""
    chosen = _choose(campaign.cases, only)
    deadline = time.monotonic() + (math.inf if max_seconds is None else max_seconds)
    with claim(folder, identity(campaign)) as pieces:
        run = _Run(campaign, pieces, deadline)
        with hire(jobs, scheduler) as workers:
            run.work(chosen, workers)
        tables, gates = eberz.findings(campaign, pieces)
        more_tables, more_gates, test_split = ma2018.findings(campaign, pieces)
        extras = {"failure_to_enrol": run.ground.failure_to_enrol(), "study": tables + more_tables}
        done = ((case, *unpack(played)) for case in campaign.cases for played in run.played(case))
        rows = itertools.chain(done, ((case, each, None) for case, each in test_split.items()))
        whole = replace(campaign, cases=(*campaign.cases, *test_split))
        report = write_report(folder, whole, rows, extras, gates + more_gates)
    for _, why in run.cut_short.values():
        finished = sum(case["trials"] for case in report["cases"])
        raise AttackError(
            f"{why.rstrip('.')}. Finished trials: {finished:,}, in {folder / 'report.html'}. "
            "A changed attack needs another --out."
        )
    return report


class _Run:
    def __init__(self, campaign: Campaign, pieces: Pieces, deadline: float) -> None:
        self._campaign, self._pieces, self._deadline = campaign, pieces, deadline
        self.ground = Groundwork(campaign, pieces)
        self.cut_short: dict[str, CutShort] = {}  # reported, but not saved, so that they run again

    def work(self, cases: Sequence[Case], workers: Workers) -> None:
        looks, faces = any(case.needs_look for case in cases), any(case.needs_faces for case in cases)
        if looks or faces or self._campaign.ma2018:
            fetch(default_folder(), allow_copy=True)  # once, before the workers would all try
        for person in range(len(self._campaign.cast.portraits)):
            self._campaign.cast.face(person)  # a bad one is refused before any work
        first = [*eberz.jobs(self._campaign), *self.ground.jobs(looks=looks, faces=faces)]
        self._do("Preparing", workers, lambda: first)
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
        if self.ground.is_done(looks=case.needs_look, faces=case.needs_faces):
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
        look = self.ground.looks[batch.victim] if case.needs_look else None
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
            for name, piece in tqdm(workers(left), title, total, initial=done, unit=" jobs", disable=None):
                if isinstance(piece, CutShort):
                    self.cut_short[name], self._deadline = piece, -math.inf
                else:
                    self._pieces.save(name, piece)


def _choose(cases: Sequence[Case], patterns: Sequence[str]) -> Sequence[Case]:
    labels = [case.label for case in cases]
    matched = {pattern: fnmatch.filter(labels, pattern) for pattern in patterns}
    for pattern, found in matched.items():
        if not found:
            raise BadInputError(f"No case matches {pattern!r}. {suggest(pattern, labels)}")
    return [case for case in cases if not patterns or any(case.label in found for found in matched.values())]


def _named(name: str, make: Callable[[], Any]) -> tuple[str, Any]:
    return name, make()
