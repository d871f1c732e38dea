"""Each kind of score at each level: its histograms, and its files for bob and pyeer."""

import contextlib
import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from gazekey.common.text import as_cell
from gazekey_attacks.attack import Role
from gazekey_attacks.planning.plan import Case
from gazekey_attacks.reports.spread import SCALES, Scores, equal_error
from gazekey_attacks.trial import Row
from gazekey_eval.measures.drafts import drafted
from gazekey_eval.measures.scores import COLUMNS

Names: TypeAlias = Mapping[int | None, str]  # of the people in a tester's recordings, by their numbers

GENUINE, IMPOSTOR, ATTACK = "genuine", "impostor", "attack"


def side_of(kind: str, case: Case) -> str | None:
    """Impostors are those whom this score is meant to stop: strangers, or for freshness the blind."""
    if case.attack.role is Role.OWNER:
        return GENUINE
    if kind == "freshness":
        return IMPOSTOR if case.attack.blind else None if case.attack.role is Role.STRANGER else ATTACK
    return IMPOSTOR if case.attack.role is Role.STRANGER else ATTACK


class ScoreSets(contextlib.ExitStack):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        folder.mkdir(exist_ok=True)
        self._folder = folder
        self._files: dict[str, TextIO] = {}
        self.sets: dict[tuple[str, str], dict[str, Scores]] = defaultdict(dict)

    def add(self, case: Case, rows: list[Row], names: Names) -> None:
        for kind, scale in SCALES.items():
            scored = [
                (row, score) for row in rows if (score := getattr(row.result, f"{kind}_score")) is not None
            ]
            if not scored or (side := side_of(kind, case)) is None:
                continue
            scores = self.sets[kind, case.setup].setdefault(side, Scores(scale))
            for row, score in scored:
                scores.add(row.victim, score, row.attacker)
            stem = f"{kind}-{case.setup}"
            self._open(f"{stem}-{side}.txt").writelines(f"{score}\n" for _, score in scored)
            bob = self._open(f"{stem}.csv", ",".join(COLUMNS) + "\n")
            csv.writer(bob, lineterminator="\n").writerows(_for_bob(case, scored, names))

    def facts(self) -> list[dict[str, Any]]:
        return [
            {
                "score": kind,
                "level": level,
                "counts": {side: int(scores.histogram().sum()) for side, scores in sides.items()},
                "eer": asdict(equal_error(sides[GENUINE], sides[IMPOSTOR]))
                if {GENUINE, IMPOSTOR} <= sides.keys()
                else None,
            }
            for (kind, level), sides in sorted(self.sets.items())
        ]

    def _open(self, name: str, header: str = "") -> TextIO:
        if name not in self._files:
            self._files[name] = self.enter_context(drafted(self._folder / name))
            self._files[name].write(header)
        return self._files[name]


def _for_bob(case: Case, scored: list[tuple[Row, float]], names: Names) -> Iterator[tuple[object, ...]]:
    """There, a presentation attack claims to be the victim and names its type."""
    attack_type = as_cell(case.species) if case.attack.role is Role.ATTACK else ""
    label = as_cell(case.label)
    for row, score in scored:
        probed = row.attacker if case.attack.role is Role.STRANGER else row.victim
        key = f"{label}/{row.trial}/{row.attempt}"
        yield (
            names.get(row.victim, row.victim),
            names.get(probed, probed),
            key,
            attack_type,
            score,
            int(row.result.accepted),
        )
