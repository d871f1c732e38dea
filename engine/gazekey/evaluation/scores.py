"""Score files, as `bob vuln` reads them, with the default verdict added."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gazekey.files import write_atomically

COLUMNS = ("bio_ref_subject_id", "probe_subject_id", "probe_key", "probe_attack_type", "score", "accepted")


class Comparison(NamedTuple):
    enrolled: str
    probed: str
    probe_key: str
    score: float  # higher is more alike
    accepted: bool


def write_scores(path: Path, comparisons: Iterable[Comparison]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows(
        (_as_text(enrolled), _as_text(probed), _as_text(key), "", f"{score:.6g}", int(accepted))
        for enrolled, probed, key, score, accepted in comparisons
    )
    write_atomically(path, text.getvalue().encode(), 0o644)


def _as_text(cell: str) -> str:
    """Keeps a spreadsheet from running a name as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
