"""Draws the dot against the measured gaze, one column a login."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from gazekey.arrays import Array
from gazekey.challenge.look import Look
from gazekey.challenge.sample import Need
from gazekey.challenge.targets import to_degrees
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey_attacks.takes import Take


def draw(takes: Sequence[Take], networks: Networks, look: Look, path: Path) -> None:
    takes = [take for take in takes if take.screen.history]
    figure = Figure(figsize=(3.2 * max(len(takes), 1), 6), layout="constrained")
    figure.suptitle("Dot against gaze (simulated people, real models, real PAM)")
    if takes:
        panels = figure.subplots(3, len(takes), squeeze=False, height_ratios=(1.4, 1, 1))
        for take, (photo, *charts) in zip(takes, panels.T, strict=True):
            photo.imshow(next(image for _, image in take.frames if image is not None)[..., ::-1])
            photo.set_title(
                f"{take.title}: {take.verdict}\n{take.reason or f'in {take.seconds:.1f} s'}", fontsize=10
            )
            photo.axis("off")
            jumps, dots, times, gaze = _traces(take, networks, look)
            for axis, chart in enumerate(charts):
                chart.stairs(dots[:, axis], jumps, baseline=None, color="0.6", linewidth=2.5, label="dot")
                chart.plot(
                    times, gaze[:, axis], ".-", color="tab:blue", markersize=3, linewidth=1, label="gaze"
                )
                chart.set(xlim=(0, take.seconds), ylim=(-24, 24) if axis == 0 else (-16, 16))
            charts[1].set_xlabel("seconds")
        panels[1, 0].set_ylabel("across (degrees)")
        panels[2, 0].set_ylabel("up (degrees)")
        figure.legend(
            *panels[1, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
        )
    figure.savefig(path, dpi=90)


def _traces(take: Take, networks: Networks, look: Look) -> tuple[Array, Array, Array, Array]:
    """The engine tells nobody what it measured, so the same frames are measured again."""
    observer = Observer(networks)
    samples = [observer.observe(image, time, Need.GAZE) for time, image in take.frames if image is not None]
    gaze = np.array(
        [np.full(2, np.nan) if s.cues is None else look.calibration.gaze(s.cues) for s in samples]
    )
    shown, places = zip(*take.screen.history, strict=True)
    distance = float(np.median([sample.distance_mm for sample in samples]))
    dots, middle = (to_degrees(np.array(each), take.screen.area, distance) for each in (places, (0, 0)))
    jumps = np.array([*shown, take.frames[-1].time]) - shown[0]
    return jumps, dots - middle, np.array([sample.time for sample in samples]) - shown[0], gaze - middle
