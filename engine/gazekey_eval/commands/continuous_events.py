"""The event detector against the two human coders of the Lund 2013 set.

python -m gazekey_eval.commands.continuous_events FOLDER
"""

from pathlib import Path

import click
import numpy as np
from scipy.io import loadmat
from sklearn.metrics import cohen_kappa_score

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.common.output import Command
from gazekey.continuous.events import Event, classify
from gazekey.recordings.geometry import Screen
from gazekey.recordings.recording import Recording

CODERS = ("MN", "RA")
# The coders' numbers. The detector does not tell pursuit (4) from fixation.
CODES = {Event.FIXATION: (1, 4), Event.SACCADE: (2,), Event.OSCILLATION: (3,)}


def agreement(folder: Path) -> dict[str, dict[str, float]]:
    """Cohen's kappa over all samples, for each event and each pair of judges."""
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
    click.echo(f"{len(detected)} trials, {sum(map(len, detected)):,} samples", err=True)
    kappas = {}
    for event, codes in CODES.items():
        ours, (first, second) = np.concatenate(detected) == event, np.isin(np.hstack(coded), codes)
        kappas[event.name.lower()] = {
            "detector and MN": cohen_kappa_score(ours, first),
            "detector and RA": cohen_kappa_score(ours, second),
            "MN and RA": cohen_kappa_score(first, second),
        }
    return kappas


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


@click.command(cls=Command, help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    for event, kappas in agreement(folder).items():
        click.echo(f"{event}: " + ", ".join(f"{pair} {kappa:.2f}" for pair, kappa in kappas.items()))


if __name__ == "__main__":
    main()
