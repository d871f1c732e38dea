"""Score files, as `bob vuln` reads them, with the default verdict added."""

import csv
import functools
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gazekey.common.text import as_cell
from gazekey_eval.measures.drafts import drafted

COLUMNS = ("bio_ref_subject_id", "probe_subject_id", "probe_key", "probe_attack_type", "score", "accepted")


class Comparison(NamedTuple):
    enrolled: str
    probed: str
    probe_key: str
    score: float  # higher is more alike
    accepted: bool


def write_scores(path: Path, comparisons: Iterable[Comparison]) -> None:
    cell = functools.lru_cache(100_000)(as_cell)  # the same names come millions of times
    with drafted(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS)
        writer.writerows(
            (cell(enrolled), cell(probed), cell(key), "", f"{score:.6g}", int(accepted))
            for enrolled, probed, key, score, accepted in comparisons
        )
