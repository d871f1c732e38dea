"""`gazekey fit`."""

from pathlib import Path

import click

from gazekey.common.files import write_atomically
from gazekey.common.output import existing_folder, json_option, report

STEPS = 10_000


@click.command()
@click.argument("data", type=existing_folder)
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--folds", is_flag=True, help="Write fold0.npz to fold4.npz, each without one fold's people.")
@click.option("--steps", type=click.IntRange(min=100), default=STEPS, show_default=True, help="Of training.")
@json_option
def fit(data: Path, out: Path, folds: bool, steps: int, as_json: bool) -> None:
    """Fit the population model of eye movements, and write it into the folder OUT.

    DATA holds the folders gazebase, bioeye and tobii120, each with a manifest.csv. Needs the `train` extra.
    """
    from tqdm import tqdm

    from gazekey.continuous.population import SHIPPED
    from gazekey_eval.fitting.corpus import FOLDS, deal_folds, examples_of, read_sets
    from gazekey_eval.fitting.spreads import fit_population

    sets = read_sets(data)
    from gazekey_eval.fitting.training import train  # a wrong folder is named even without PyTorch

    fold_of = deal_folds(sets)
    files = [(source, entry) for source, entries in sets.items() for entry in entries]
    examples = [each for file in tqdm(files, desc="Reading", disable=None) for each in examples_of(*file)]
    out.mkdir(parents=True, exist_ok=True)
    models = []
    for left_out in range(FOLDS) if folds else [None]:
        kept = [example for example in examples if fold_of[example.person] != left_out]
        path = out / (SHIPPED.name if left_out is None else f"fold{left_out}.npz")
        write_atomically(path, fit_population(train(kept, steps), kept), 0o644)
        models.append({"file": str(path), "people": len({example.person for example in kept})})
    lines = ["Wrote {file}, fitted on {people} people.".format_map(model) for model in models]
    report(as_json, {"models": models}, lines)
