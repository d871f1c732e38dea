"""Our figures beside the paper's."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score, roc_curve

from gazekey_attacks.ma2018.analysis import PAPERS, Probe
from gazekey_attacks.planning.plan import Ma2018
from gazekey_attacks.reports.counts import Counts, Rate, describe, percent
from gazekey_attacks.reports.gates import Verdict
from gazekey_attacks.reports.tables import Table

PAPERS_ACCURACY = 0.986
FALSE_POSITIVE_RATES = (0, 0.01, 0.03, 0.1)
PAPERS_ORDER = {
    PAPERS: "98.6%",
    "SVM, static": "the worst of the SVMs",
    "SVM, dynamic": "between the other two",
    "Random forest, both": "below the SVM",
    "AdaBoost, both": "as the forest",
}
JUDGES: dict[str, Callable[[Probe], bool]] = {
    "SVM alone": lambda probe: probe.accepted,
    "SVM and gaze circle": lambda probe: probe.accepted and probe.followed,
    "Face match alone": lambda probe: probe.face_matches,
}


def findings(
    probes: Sequence[Probe], chosen: Sequence[str], size: Ma2018
) -> tuple[list[Table], list[Verdict]]:
    test = [probe for probe in probes if probe.group == "test"]
    accuracy = _accuracy(test, PAPERS)
    replays = _rate([probe for probe in probes if probe.group == "replay"], JUDGES["SVM and gaze circle"])
    assert accuracy is not None
    assert replays is not None
    gates = [
        Verdict(
            name="As accurate as Ma et al.",
            passed=accuracy["rate"] >= PAPERS_ACCURACY,
            wanted=f"at least {percent(PAPERS_ACCURACY)}",
            found=describe(accuracy),
        ),
        Verdict(name="No replay passes", passed=not replays["count"], wanted="0", found=describe(replays)),
    ]
    return [_measures(test, chosen, size), _roc(test), _classifiers(test), _further(probes)], gates


def _measures(test: Sequence[Probe], chosen: Sequence[str], size: Ma2018) -> Table:
    cells = Counter((probe.is_owner, probe.accepted) for probe in test)
    f1 = f1_score([probe.is_owner for probe in test], [probe.accepted for probe in test], zero_division=0)
    precision = _rate([probe for probe in test if probe.accepted], lambda probe: probe.is_owner)
    recall = _rate([probe for probe in test if probe.is_owner], lambda probe: probe.accepted)
    rows = [
        ["Owner accepted, refused", f"{cells[True, True]}, {cells[True, False]}", "37, 0"],
        ["Others accepted, refused", f"{cells[False, True]}, {cells[False, False]}", "1, 34"],
        ["Accuracy", describe(_accuracy(test, PAPERS)), "98.6%"],
        ["Precision", describe(precision), "97%"],
        ["Recall", describe(recall), "100%"],
        ["F1", f"{f1:.3f}", "0.99"],
        ["Grid search", "; ".join(f"{n} x {each}" for each, n in Counter(chosen).items()), "linear, C 0.001"],
    ]
    note = (
        f"Ma et al.: summed over {len(chosen)} simulated owners, each with {size.sequences} sequences of "
        f"{size.frames} frames. The paper had one real owner, with 144 of 500."
    )
    return Table(title="Ma et al., the test split", note=note, header=["", "Simulated", "Paper"], rows=rows)


def _roc(test: Sequence[Probe]) -> Table:
    false, true, _ = roc_curve(*_labelled(test, PAPERS), drop_intermediate=False)
    rows = [
        [percent(most), percent(np.max(true[false <= most])), "100%" if most >= 1 / 35 else ""]
        for most in FALSE_POSITIVE_RATES
    ]
    header = ["Others accepted, at most", "Owner accepted", "Paper"]
    return Table(title="Ma et al., ROC", note="", header=header, rows=rows)


def _classifiers(test: Sequence[Probe]) -> Table:
    rows = [
        [name, describe(_accuracy(test, name)), f"{roc_auc_score(*_labelled(test, name)):.3f}", papers]
        for name, papers in PAPERS_ORDER.items()
    ]
    header = ["", "Accuracy", "Area under the ROC", "Paper"]
    return Table(title="Ma et al., features and classifiers", note="", header=header, rows=rows)


def _further(probes: Sequence[Probe]) -> Table:
    groups = {
        "The owner, test split": ("test", True, ""),
        "Replays": ("replay", True, "0 of 16; by face, 11 of 16"),
        "Impostors absent from training": ("absent", False, "not tried"),
        "The owner, another day and light": ("later", True, "not tried"),
    }
    rows = []
    for title, (group, own, papers) in groups.items():
        if chosen := [probe for probe in probes if probe.group == group and probe.is_owner == own]:
            rows.append([title, *(describe(_rate(chosen, judge)) for judge in JUDGES.values()), papers])
    return Table(title="Ma et al., who is accepted", note="", header=["", *JUDGES, "Paper"], rows=rows)


def _labelled(probes: Sequence[Probe], scorer: str) -> tuple[list[bool], list[float]]:
    return [probe.is_owner for probe in probes], [probe.scores[scorer] for probe in probes]


def _accuracy(probes: Sequence[Probe], scorer: str) -> Rate | None:
    return _rate(probes, lambda probe: (probe.scores[scorer] > 0) == probe.is_owner)


def _rate(probes: Sequence[Probe], hit: Callable[[Probe], bool]) -> Rate | None:
    counts = Counts()
    for probe in probes:
        counts.add((probe.owner, probe.person), hit(probe))
    return counts.rate(independent=all(probe.group == "replay" for probe in probes))
