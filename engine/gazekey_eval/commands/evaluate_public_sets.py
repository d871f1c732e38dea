"""`gazekey evaluate folds`, `events` and `pupil`: measures on the public data sets."""

from pathlib import Path
from typing import Any

import click

from gazekey.common.output import existing_folder, json_option, report

PARTS = ("comparisons", "baselines", "splices")


@click.command()
@click.argument("data", type=existing_folder)
@click.argument("models", type=existing_folder)
@click.option("--only", type=click.Choice(PARTS), help="One part of the figures.")
@json_option
def folds(data: Path, models: Path, only: str | None, as_json: bool) -> None:
    """Measure error rates and takeovers on people kept out of the fitting.

    DATA holds the gaze sets, and MODELS what `gazekey fit --folds` wrote. Each person is compared only with
    the others of their fold, whom the model has not seen either.
    """
    from tqdm import tqdm

    from gazekey_eval.measures.folds import BASELINES, COMPARISONS, SPLICES, Folds

    cases = dict(zip(PARTS, (COMPARISONS, BASELINES, SPLICES), strict=True))
    dealt = Folds(data, models)
    facts: dict[str, list[dict[str, Any]]] = {part: [] for part in ([only] if only else PARTS)}
    lines = []
    for part, rows in facts.items():
        for case in tqdm(cases[part], desc=part, disable=None, leave=False):
            figures, words = (dealt.splice(case) if part == "splices" else dealt.compare(case)).summary()
            rows.append({"case": vars(case), **figures})
            lines += [str(case), *(f"  {line}" for line in words)]
    report(as_json, facts, lines)


@click.command()
@click.argument("folder", type=existing_folder)
@json_option
def events(folder: Path, as_json: bool) -> None:
    """Compare the saccade detector with human coders.

    FOLDER holds the labelled trials of the Lund 2013 set. The figures are Cohen's kappa, by sample.
    """
    from gazekey_eval.measures.event_agreement import agreement

    found = agreement(folder)
    lines = [f"{found.trials} trials, {found.samples:,} samples"]
    for event, kappas in found.kappas.items():
        pairs = (f"{pair} {'undefined' if k is None else f'{k:.2f}'}" for pair, k in kappas.items())
        lines.append(f"{event}: {', '.join(pairs)}")
    report(as_json, found._asdict(), lines)


@click.command()
@click.argument("folder", type=existing_folder)
@json_option
def pupil(folder: Path, as_json: bool) -> None:
    """Measure how the pupil's size follows light.

    FOLDER holds the tables of Lazar and Spitschan (2024). The slope is of log diameter on log light.
    """
    from gazekey_eval.measures.pupil_light import slopes

    found = slopes(folder)
    facts = {"people": len(found), "slope": float(found.mean()), "slope_sd": float(found.std())}
    line = "{people} people: slope {slope:.3f}, standard deviation {slope_sd:.3f}".format_map(facts)
    report(as_json, facts, [line])
