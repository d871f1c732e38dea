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
@click.option(
    "--networks",
    type=existing_folder,
    help="Train nothing: keep the networks of this folder's models, so that their profiles stay valid.",
)
@json_option
def fit(data: Path, out: Path, folds: bool, steps: int, networks: Path | None, as_json: bool) -> None:
    """Fit the population model of eye movements, and write it into the folder OUT.

    DATA holds the folders gazebase, bioeye and tobii120, each with a manifest.csv. Training needs the `train`
    extra.
    """
    from tqdm import tqdm

    from gazekey.continuous.population import SHIPPED, Network, load_network
    from gazekey_eval.fitting.corpus import FOLDS, deal_folds, examples_of, noisy_examples_of, read_sets
    from gazekey_eval.fitting.spreads import fit_population

    sets = read_sets(data)
    left_out = {f"fold{fold}.npz": fold for fold in range(FOLDS)} if folds else {SHIPPED.name: FOLDS}
    if networks:
        trained = {name: load_network(networks / name) for name in left_out}
    else:
        from gazekey_eval.fitting.training import train  # a wrong folder is named even without PyTorch

    fold_of = deal_folds(sets)
    files = [(source, entry) for source, entries in sets.items() for entry in entries]
    examples = [
        example
        for file in tqdm(files, desc="Reading", disable=None)
        for example in (*examples_of(*file), *noisy_examples_of(*file))
    ]
    out.mkdir(parents=True, exist_ok=True)
    models = []
    for name, fold in left_out.items():
        kept = [example for example in examples if fold_of[example.person] != fold]
        drawn = [example for example in kept if example.share]
        network = trained[name] if networks else Network.trained(train(drawn, steps))
        write_atomically(out / name, fit_population(network, kept), 0o644)
        models.append({"file": str(out / name), "people": len({example.person for example in kept})})
    lines = ["Wrote {file}, fitted on {people} people.".format_map(model) for model in models]
    report(as_json, {"models": models}, lines)
