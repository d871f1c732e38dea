"""The repeat's results beside the paper's."""

import itertools
from collections.abc import Mapping
from typing import Any

from gazekey_attacks.eberz.protocol import TASKS
from gazekey_attacks.reports.tables import Table
from gazekey_eval.measures.eer import Estimate

# Table 4, in percent: raw and corrected.
TABLE_4 = {
    "calibrated": {"reading": (4.79, 1.88), "browsing": (7.24, 3.92), "slideshow": (7.57, 4.97)},
    "uncalibrated": {"reading": (5.54, 2.18), "browsing": (5.01, 2.82), "slideshow": (6.85, 3.93)},
}
# What section 5.2 says of the mapping's effect in Figure 10.
MAPPING_EFFECT = {
    ("reading", "browsing"): "-39%",
    ("reading", "slideshow"): "-59%",
    ("slideshow", "reading"): "a rise",
    ("slideshow", "browsing"): "a rise",
}


def table_4(sessions: Mapping[str, Mapping[str, Any]]) -> Table:
    rows = []
    for session, task in itertools.product(TABLE_4, TASKS):
        for pupil, published in zip(("raw", "corrected"), TABLE_4[session][task], strict=True):
            result = sessions[session][f"{task}/{task}/{pupil}"]
            rates = (str(Estimate(**result[key])) for key in ("per_user_eer", "one_threshold_eer"))
            windows = f"{result['genuine_windows']:,} / {result['impostor_windows']:,}"
            rows.append([session, task, pupil, f"{published:.2f}%", *rates, windows])
    return Table(
        title="Table 4 of Eberz et al.: EER within a task",
        note="The first half of each task trains. The paper's people are real, and it picks each user's "
        "threshold after seeing the scores; a product needs one threshold. A generic calibration "
        "leaves in the offset between the eyes, which lowers the simulated errors of that session.",
        header=[
            *("Session", "Task", "Pupil", "Published, per user"),
            *("Simulated, per user", "Simulated, one threshold", "Genuine / impostor windows"),
        ],
        rows=rows,
    )


def cross_task(results: Mapping[str, Any]) -> Table:
    rows = []
    for source, target in itertools.permutations(TASKS, 2):
        raw, corrected, mapped = (
            Estimate(**results[f"{source}/{target}/{treatment}"]["per_user_eer"])
            for treatment in ("raw", "corrected", "mapped")
        )
        effect = f"{mapped.value / corrected.value - 1:+.0%}" if corrected.value else ""
        told = MAPPING_EFFECT.get((source, target), "not stated")
        rows.append([source, target, str(raw), str(corrected), str(mapped), effect, told])
    return Table(
        title="Figure 10 of Eberz et al.: EER per user across tasks",
        note="Calibrated session. The published column holds what the paper's text says of the figure.",
        header=[
            "Trained on",
            "Tested on",
            "Raw",
            "Corrected",
            "Corrected and mapped",
            "Mapping's effect",
            "Published",
        ],
        rows=rows,
    )
