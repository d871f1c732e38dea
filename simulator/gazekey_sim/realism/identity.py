"""Both methods' equal error rates, on real people and on as many simulated ones with a matching tracker."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gazekey.continuous.default import load_method
from gazekey.continuous.eberz2019 import Eberz2019
from gazekey.continuous.method import Method
from gazekey.evaluation.continuous import Outcome, evaluate
from gazekey.evaluation.eer import Estimate, one_threshold_eer
from gazekey.recordings.manifest import Entry
from gazekey.recordings.recording import Recording


class Group(NamedTuple):
    """People who are compared with each other, and the default method's model for them."""

    model: Path | None
    entries: Sequence[Entry]


def equal_error_rate(
    name: str,
    groups: Sequence[Group],
    enroll: str,
    probe: str,
    window: float,
    read: Callable[[Path], Recording],
) -> Estimate:
    probes = []
    for model, entries in groups:
        method: Method[Any] = load_method(model) if name == "default" else Eberz2019()
        enrolments, probed = ([each for each in entries if each.visit == visit] for visit in (enroll, probe))
        probes += evaluate(method, enrolments, probed, window=window, read=read).probes
    return one_threshold_eer(Outcome(0, probes).trials())
