"""Both methods' equal error rates with one threshold, on real people and on their simulated twins."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gazekey.continuous.default import load_method
from gazekey.continuous.eberz2019 import Eberz2019
from gazekey.continuous.method import Method
from gazekey_eval.fitting.corpus import FOLDS, deal_folds, person_of, read_sets
from gazekey_eval.measures.continuous import Outcome, evaluate
from gazekey_eval.measures.eer import Trials, one_threshold_eer
from gazekey_sim.realism.sets import NOISIER_READING, READING, REMOTE, SLOWER_READING, Side

WINDOW_SECONDS = 20
CASES = {
    "1000 Hz, same day": (READING, "r2s2"),
    "1000 Hz, a later day": (READING, "r3s1"),
    "500 Hz, noise added": (NOISIER_READING, "r2s2"),
    "250 Hz, same day": (SLOWER_READING, "r1s2"),
    "120 Hz, same day": (REMOTE, "2"),
}


def rows(data: Path, fitted: bool, models: Path | None) -> Iterator[tuple[str, str, str]]:
    """With `models`, people meet only those of their fold, through a model that saw none of them."""
    folds = deal_folds(read_sets(data))
    default = (
        [load_method(models / f"fold{fold}.npz") for fold in range(FOLDS)] if models else [load_method()]
    )
    methods: dict[str, list[Any]] = {"default": default, "eberz2019": [Eberz2019()]}
    for name, each in methods.items():
        for case, (twins, probe) in CASES.items():
            real, simulated = twins.sides(data, fitted)
            real_folds = {entry.person: folds[person_of(twins.source, entry)] for entry in real.entries}
            dealt = {entry.person: int(entry.person) for entry in simulated.entries}
            trials = [
                _trials(each, side, fold_of, twins.visits[0], probe)
                for side, fold_of in ((real, real_folds), (simulated, dealt))
            ]
            rates = [one_threshold_eer(side) for side in trials]
            ratio = f", {rates[1].value / rates[0].value:.2f} times" if rates[0].value else ""
            yield f"EER, {name}, {case} ({len(real.of(probe))} people)", str(rates[0]), f"{rates[1]}{ratio}"
            if name == "default":
                passed = [(side.score[~side.genuine] >= each[0].threshold).mean() for side in trials]
                yield "Strangers' windows above its threshold", f"{passed[0]:.1%}", f"{passed[1]:.1%}"


def _trials(
    methods: list[Method[Any]], side: Side, fold_of: dict[str, int], enroll: str, probe: str
) -> Trials:
    probes = []
    for fold, method in enumerate(methods):
        enrolments, probed = (
            [entry for entry in side.of(visit) if fold_of[entry.person] % len(methods) == fold]
            for visit in (enroll, probe)
        )
        if enrolments and probed:
            probes += evaluate(method, enrolments, probed, window=WINDOW_SECONDS, read=side.read).probes
    return Outcome(0, probes).trials()
