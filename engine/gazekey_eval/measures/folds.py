"""The published cases. Each fold of people is scored by a model that was fitted without them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from gazekey.continuous.default import load_method
from gazekey.continuous.eberz2019 import Eberz2019
from gazekey.continuous.method import Method
from gazekey.recordings.cuts import thin
from gazekey.recordings.recording import Recording
from gazekey_eval.fitting.corpus import FOLDS, deal_folds, person_of, read_sets
from gazekey_eval.measures.continuous import Outcome, evaluate
from gazekey_eval.measures.continuous_splices import Splices
from gazekey_eval.measures.eberz_selections import with_task_mapping
from gazekey_eval.readers.manifest import Entry, select
from gazekey_eval.readers.read import read_recording


@dataclass(frozen=True)
class Case:
    source: str = "gazebase"
    enroll: str = "r2s1"
    probe: str = "r2s2"  # for splices, several with spaces between
    window: float = 20
    enroll_seconds: float | None = None
    use_pupil: bool = True
    rate_hz: float | None = None
    method: str = "default"  # or eberz2019, or unmapped: that without its task mapping
    with_breaks: bool = False  # in splices, between recordings

    def __str__(self) -> str:
        unusual = [f"{k}={v}" for k, v in list(vars(self).items())[3:] if v != getattr(Case, k)]
        return " ".join([self.source, self.enroll, "->", self.probe, *unusual])


ACROSS_TASKS = ("bioeye", "r1s1:reading", "r1s2:dots")
COMPARISONS = [
    Case(),
    Case(use_pupil=False),
    *(Case(probe=visit) for visit in ("r3s1", "r8s1", "r9s1")),
    Case(window=5),
    Case(window=5, enroll_seconds=5),
    *(Case(rate_hz=rate) for rate in (500, 250, 120, 60)),
    Case("bioeye", "r1s1:reading", "r1s2:reading"),
    Case(*ACROSS_TASKS),
    Case("tobii120", "1", "2"),
    Case("tobii120", "1", "2", use_pupil=False),
]
BASELINES = [
    Case(method="eberz2019"),
    *(Case(*ACROSS_TASKS, method=method) for method in ("eberz2019", "unmapped")),
    Case("tobii120", "1", "2", method="eberz2019"),
]
SPLICES = [
    replace(case, with_breaks=with_breaks)
    for case in (
        Case(probe="r2s2 r3s1 r3s2"),
        Case(probe="r8s1 r8s2 r9s1 r9s2"),
        Case("bioeye", "r1s1:reading", "r1s2:reading r1s2:dots"),
        Case("tobii120", "1", "2 3 4"),
    )
    for with_breaks in (False, True)
]


@lru_cache(maxsize=400)
def _read(file: Path, rate_hz: float | None) -> Recording:
    return thin(_read(file, None), rate_hz) if rate_hz else read_recording(file)


class Folds:
    def __init__(self, data: Path, models: Path) -> None:
        self._sets, self._models = read_sets(data), models
        self._fold_of = deal_folds(self._sets)

    def compare(self, case: Case) -> Outcome:
        baseline = None if case.method == "default" else self._baseline(case)
        outcomes = [
            evaluate(
                baseline or load_method(model, case.use_pupil),
                enrolments,
                probes,
                window=case.window,
                enroll_seconds=case.enroll_seconds,
                read=lambda file: _read(file, case.rate_hz),
            )
            for model, enrolments, probes in self._folds(case)
        ]
        not_enrolled = {person: why for each in outcomes for person, why in each.not_enrolled.items()}
        return Outcome(outcomes[0].threshold, [p for each in outcomes for p in each.probes], not_enrolled)

    def splice(self, case: Case) -> Splices:
        splices = Splices(case.with_breaks)
        for model, enrolments, probes in self._folds(case):
            later: dict[str, list[Recording]] = {}
            for entry in probes:
                later.setdefault(entry.person, []).append(_read(entry.file, case.rate_hz))
            enrolled = {entry.person: _read(entry.file, case.rate_hz) for entry in enrolments}
            splices.add(load_method(model, case.use_pupil), enrolled, later)
        return splices

    def _baseline(self, case: Case) -> Method[Any]:
        if case.method == "unmapped":
            return Eberz2019()
        entries = self._sets[case.source]
        return with_task_mapping(Eberz2019(), select(entries, case.enroll), select(entries, case.probe))

    def _folds(self, case: Case) -> Iterator[tuple[Path, list[Entry], list[Entry]]]:
        def members(selectors: str, fold: int) -> list[Entry]:
            chosen = (entry for each in selectors.split() for entry in select(self._sets[case.source], each))
            return [entry for entry in chosen if self._fold_of[person_of(case.source, entry)] == fold]

        for fold in range(FOLDS):
            yield self._models / f"fold{fold}.npz", members(case.enroll, fold), members(case.probe, fold)
