"""Logs the same people in on rendered video and at signal level, and measures the video's gaze errors."""

from dataclasses import replace
from functools import partial

import click
import numpy as np
from tqdm import tqdm

from gazekey.auth.look import Look
from gazekey.common.arrays import Array, Image
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need, Sample
from gazekey.models.catalogue import default_folder
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey_sim.actors import Setting
from gazekey_sim.faces.model import roster_face
from gazekey_sim.faces.render import Renderer
from gazekey_sim.people.habits import Habits
from gazekey_sim.people.person import Person
from gazekey_sim.people.saccade import pairs
from gazekey_sim.signal_visit import SignalVisit
from gazekey_sim.traits import Traits
from gazekey_sim.video.webcam import Scene
from gazekey_sim.video.webcam_model import DELAY
from gazekey_sim.visit import Visit

LOGINS = 3  # each person
SIGNAL_REPEATS = 10


class _Sitter(Observer):
    """An actor, and an observer that measures every frame's gaze and keeps it."""

    def __init__(self, networks: Networks, traits: Traits) -> None:
        super().__init__(networks)
        self._traits = traits
        self._samples: list[Sample] = []

    def __call__(self, setting: Setting) -> Scene:
        habits = Habits.of(self._traits.face)
        self._person = Person(setting.screen, self._traits, setting.sitting, setting.rng, habits)
        renderer = Renderer(roster_face(self._traits.face), setting.sitting.light)
        return lambda: renderer.draw(self._person.posture())

    def observe(self, image: Image, time: float, need: Need) -> Sample:
        self._samples.append(super().observe(image, time, need | Need.GAZE))
        return self._samples[-1]

    def errors(self, look: Look) -> Array:
        """Jitter, wander and gain error, each across and up."""
        seen = [
            (each.time - DELAY, each.gaze_features)
            for each in self._samples
            if each.gaze_features is not None
        ]
        time, features = map(np.array, zip(*seen, strict=True))
        true, measured = pairs(self._person.eyes.trace(time)[0]), look.calibration.gaze(features)
        lines = np.array([np.polyfit(true[:, axis], measured[:, axis], 1) for axis in (0, 1)])
        left = measured - true * lines[:, 0] - lines[:, 1]
        jitter = np.median(abs(np.diff(left, axis=0)), axis=0) / 0.954  # the median step of unit noise
        return np.array(
            [jitter, np.sqrt((left.var(axis=0) - jitter**2).clip(0)), abs(lines[:, 0] - 1) / 0.674]
        )


def _summary(level: str, outcomes: list[Outcome]) -> str:
    jumps = np.array([each.details["jumps"] for each in outcomes if each.status is Status.MATCH], int)
    return (
        f"{level}: {len(jumps)} of {len(outcomes)} logins passed, after {jumps.mean():.1f} jumps on average "
        f"(median {np.median(jumps):g}, 90th percentile {np.quantile(jumps, 0.9):g})"
    )


def _at_signal_level(traits: Traits, seed: int) -> list[Outcome]:
    face = partial(np.zeros, 128)
    first, *later = (SignalVisit([traits.face, seed, number]) for number in range(LOGINS + 1))
    look, outcome = first.enrol(first.seat(traits), face)
    return [visit.log_in(visit.seat(traits), face, look) if look else outcome for visit in later]


@click.command(help=__doc__)
@click.option("--first", type=click.IntRange(0), default=200, help="The first person's number.")
@click.option("--people", type=click.IntRange(1, 500), default=16, show_default=True)
@click.option("--glasses", is_flag=True)
def main(first: int, people: int, glasses: bool) -> None:
    networks = Networks(default_folder())
    errors, video, signal = [], [], []
    for person in tqdm(range(first, first + people), disable=None):
        traits = replace(Traits.of(person), glasses=glasses)
        look, outcome = Visit(_Sitter(networks, traits), person, [0]).enrol(Observer(networks))
        for number in range(1, LOGINS + 1):
            sitter = _Sitter(networks, traits)
            video.append(Visit(sitter, person, [number]).log_in(sitter, look) if look else outcome)
            if look and video[-1].details.get("jumps"):
                errors.append(sitter.errors(look))
        signal += [each for seed in range(SIGNAL_REPEATS) for each in _at_signal_level(traits, seed)]
    for name, (across, up) in zip(("jitter", "wander", "gain_error"), np.median(errors, axis=0), strict=True):
        click.echo(f"{name}: {across:.2f}, {up:.2f}")
    click.echo(f"spread: {np.log(np.linalg.norm(np.array(errors)[:, :2], axis=(1, 2))).std():.2f}")
    click.echo("\n".join([_summary("Video", video), _summary("Signal", signal)]))


if __name__ == "__main__":
    main()
