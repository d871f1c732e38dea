"""The event detector against the two human coders of the Lund 2013 set."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.io import loadmat
from sklearn.metrics import cohen_kappa_score

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.continuous.events import Event, classify
from gazekey.recordings.geometry import Screen
from gazekey.recordings.recording import Recording

CODERS = ("MN", "RA")
# The coders' numbers. The detector does not tell pursuit (4) from fixation.
CODES = {Event.FIXATION: (1, 4), Event.SACCADE: (2,), Event.OSCILLATION: (3,)}


class Agreement(NamedTuple):
    trials: int
    samples: int
    kappas: dict[str, dict[str, float | None]]  # Cohen's, for each event and each pair of judges


def agreement(folder: Path) -> Agreement:
    # A corrected file replaces the one of the same name.
    files = sorted(folder.rglob("*_labelled_*.mat"), key=lambda file: "_FIX" in file.name)
    by_name = {file.stem.replace("_FIX", ""): file for file in files}
    trials = sorted({name.rpartition("_")[0] for name in by_name})
    detected, coded = [], []
    for trial in trials:
        if all(f"{trial}_{coder}" in by_name for coder in CODERS):
            (recording, first), (_, second) = (_read(by_name[f"{trial}_{coder}"]) for coder in CODERS)
            shared = min(len(first), len(second))
            detected.append(classify(recording)[:shared])
            coded.append(np.stack([first[:shared], second[:shared]]))
    if not detected:
        raise BadInputError(f"{folder} holds no trial labelled by both {' and '.join(CODERS)}.")
    kappas = {}
    for event, codes in CODES.items():
        ours, (first, second) = np.concatenate(detected) == event, np.isin(np.hstack(coded), codes)
        kappas[event.name.lower()] = {
            "detector and MN": _kappa(ours, first),
            "detector and RA": _kappa(ours, second),
            "MN and RA": _kappa(first, second),
        }
    return Agreement(len(detected), sum(map(len, detected)), kappas)


def _kappa(first: Array, second: Array) -> float | None:
    """None if both judges gave every sample one and the same label."""
    return float(cohen_kappa_score(first, second)) if len(np.union1d(first, second)) > 1 else None


def _read(file: Path) -> tuple[Recording, Array]:
    try:
        trial = loadmat(file, simplify_cells=True)["ETdata"]
    except Exception as error:  # SciPy's reader has no narrower class for a damaged file
        raise BadInputError(f"{file} is no labelled trial of that set: {error}") from error
    gaze, labels = trial["pos"][:, 3:5].copy(), trial["pos"][:, 5]
    gaze[(gaze == 0).all(axis=1)] = np.nan
    screen = Screen(tuple(1000 * trial["screenDim"]), tuple(trial["screenRes"]), 1000 * trial["viewDist"])
    screen.to_degrees(gaze, "px")
    return Recording(np.arange(len(gaze)) / trial["sampFreq"], gaze[:, None]), labels
