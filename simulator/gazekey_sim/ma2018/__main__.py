"""Trains and measures the networks of Ma et al. 2018."""

import os
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import click
import numpy as np

from gazekey.common.errors import BadInputError
from gazekey.common.output import Commands, existing_file
from gazekey.ma2018.route import FPS
from gazekey.ma2018.streams import SHIPPED, Streams
from gazekey.models.catalogue import default_folder
from gazekey.models.fetch import fetch
from gazekey.models.networks import Networks
from gazekey_sim.ma2018 import footage, gaze_trial, measures
from gazekey_sim.ma2018.speed import timings
from gazekey_sim.trials.cohort import FIRST_UNSEEN

folder_type = click.Path(file_okay=False, path_type=Path)
models_option = click.option("--models", type=folder_type, help="[default: the shipped ones]")
count, pixels, width = click.IntRange(1, 100_000), click.IntRange(16, 224), click.FloatRange(0.01, 1)


@click.group(
    cls=Commands,
    help=__doc__,
    built_in={name: f"{__name__}:{name}" for name in ("train", "measure", "speed", "gaze")},
    entry_group="gazekey.ma2018",
    context_settings={"show_default": True},
)
def main() -> None:
    pass


@click.command()
@click.argument("out", type=folder_type)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0)
@click.option("--people", type=count, default=6000, help="Rendered for iTracker.")
@click.option("--clips", type=count, default=60, help="Rendered for PredNet.")
@click.option("--others", type=click.IntRange(6, 1000), default=108, help="Negative examples for enrolment.")
@click.option("--gaze-pixels", type=pixels, default=40, help="The paper: 224.")
@click.option("--gaze-width", type=width, default=0.25, help="A share of the paper's kernels.")
@click.option("--gaze-lessons", type=count, default=900)
@click.option("--head-pixels", type=pixels, default=32, help="A multiple of 8.")
@click.option("--head-width", type=width, default=0.16, help="A share of PredNet's channels.")
@click.option("--head-lessons", type=count, default=500)
@click.option(
    "--video",
    "videos",
    type=(existing_file, existing_file),
    multiple=True,
    metavar="VIDEO CSV",
    help="Your own, with its gaze as time_s,x_cm,y_cm from the camera.",
)
def train(out: Path, **settings: Any) -> None:
    """Write the networks to OUT. The same command carries on after an interruption."""
    if settings["head_pixels"] % 8:
        raise BadInputError("--head-pixels must be a multiple of 8, since PredNet halves it three times.")
    from gazekey_sim.ma2018.recipe import Recipe

    Recipe(**settings).make(out, _networks())
    click.echo(f"Wrote the networks to {out}. Name it in the setting ma2018_models.")


@click.command()
@models_option
@click.option(
    "--people", type=click.IntRange(8, 10_000), default=100, help="A quarter of them also give a clip."
)
@click.option("--video", type=existing_file, help="Also predict the frames of this one.")
def measure(models: Path | None, people: int, video: Path | None) -> None:
    """Try the networks on rendered people whom they never saw."""
    streams, networks = Streams(models or SHIPPED), _networks()
    sizes = (networks, streams.gaze_pixels, streams.head_pixels)
    unseen = range(measures.FIRST_UNSEEN, measures.FIRST_UNSEEN + people)
    click.echo("Means, with 95% intervals.")
    if video:
        heads = footage.cut(footage.video(video), *sizes).get("head", np.empty(0))
        if (seconds := (len(heads) - measures.SETTLING_FRAMES) // FPS) < 2:
            raise BadInputError(f"{video} must show a face in at least {3 * FPS} frames.")
        errors = measures.prediction_errors(streams, heads)[: seconds * FPS]
        _tell_prediction(f"{video.name}, {seconds} seconds", errors.reshape(seconds, FPS, 2).mean(axis=1))
    clips = filter(None, (footage.cut(footage.clip(0, person), *sizes) for person in unseen[::4]))
    errors = np.array([measures.prediction_errors(streams, each["head"]).mean(axis=0) for each in clips])
    _tell_prediction(f"Simulated, {len(errors)} people", errors)
    for fidget, how in enumerate(("who hold still", "who fidget")):
        stills = filter(None, (footage.cut(footage.stills(0, n, 1, fidget), *sizes) for n in unseen))
        misses = [measures.gaze_error_cm(streams, each) for each in stills]
        click.echo(
            f"Simulated, {len(misses)} people {how}: iTracker errs {measures.mean_with_interval(misses)} cm"
        )


@click.command()
@models_option
def speed(models: Path | None) -> None:
    """Time the engine's share of simulated attempts, on one core."""
    for line in timings(_networks(), Streams(models or SHIPPED)):
        click.echo(line)


@click.command()
@models_option
@click.option("--people", type=click.IntRange(3, 400), default=16)
def gaze(models: Path | None, people: int) -> None:
    """Read the same jumps with the default's gaze and with iTracker."""
    streams, networks = Streams(models or SHIPPED), _networks()
    trials = (gaze_trial.errors_deg(FIRST_UNSEEN + person, networks, streams) for person in range(people))
    errors = np.array([each for each in trials if each is not None])
    click.echo(f"Simulated, {len(errors)} people. Mean errors in degrees, with 95% intervals:")
    for reader, own in zip(gaze_trial.READERS, errors.T, strict=True):
        gain = measures.mean_with_interval(errors[:, 0] - own)
        click.echo(f"{reader}: {measures.mean_with_interval(own)}; better than the default by {gain}")


def _tell_prediction(title: str, errors: np.ndarray) -> None:
    own, copied, saved = map(measures.mean_with_interval, (*errors.T, np.diff(errors)[:, 0]))
    click.echo(f"{title}: PredNet errs by {own} grey levels, copying by {copied}; PredNet saves {saved}")


def _networks() -> Networks:
    fetch(default_folder(), allow_copy=True)
    return Networks(default_folder())


if __name__ == "__main__":
    main()
