"""Draws the dot against the measured gaze, one column a login."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from gazekey.auth.look import Look
from gazekey_attacks.demo.takes import Take


def draw(takes: Sequence[tuple[str, Take]], look: Look, path: Path) -> None:
    takes = [(title, take) for title, take in takes if take.screen.history]
    figure = Figure(figsize=(3.2 * max(len(takes), 1), 6), layout="constrained")
    figure.suptitle("Dot against gaze (simulated people, real models, real PAM)")
    if takes:
        panels = figure.subplots(3, len(takes), squeeze=False, sharey="row", height_ratios=(1.4, 1, 1))
        for (title, take), (photo, *charts) in zip(takes, panels.T, strict=True):
            photo.imshow(next(image for _, image in take.frames if image is not None)[..., ::-1])
            photo.set_title(
                f"{title}: {take.verdict}\n{take.reason or f'in {take.seconds:.1f} s'}", fontsize=10
            )
            photo.axis("off")
            for chart, (label, (dot, gaze)) in zip(charts, take.trace(look).items(), strict=True):
                chart.step(
                    dot["seconds"], dot["values"], where="post", color="0.6", linewidth=2.5, label="dot"
                )
                chart.plot(gaze["seconds"], gaze["values"], ".-", markersize=3, linewidth=1, label="gaze")
                chart.set(xlim=(0, take.seconds), xlabel="seconds", ylabel=label)
                chart.label_outer()
        handles = panels[1, 0].get_legend_handles_labels()
        figure.legend(*handles, loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path, dpi=90)
