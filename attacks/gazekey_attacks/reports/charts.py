"""The report's charts, as addresses that hold their own picture."""

import base64
import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtri

from gazekey.common.arrays import Array
from gazekey.common.text import printable
from gazekey_attacks.reports.checks import Curves
from gazekey_attacks.reports.score_sets import ATTACK, GENUINE, IMPOSTOR
from gazekey_attacks.reports.spread import Scale, Scores, det_curve
from gazekey_attacks.reports.sweeps import Sweep, is_number
from gazekey_attacks.reports.tally import Tally
from gazekey_attacks.trial import Trace

STYLE = {
    "svg.hashsalt": "gazekey",  # the same results give the same page
    "svg.fonttype": "none",
    "text.parse_math": False,  # names are not formulas
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
COLOURS = {GENUINE: "#0072b2", IMPOSTOR: "#e69f00", ATTACK: "#b0306a"}
DET_PERCENTS = np.array([0.001, 0.1, 1, 5, 20, 50, 80, 95, 99])
FEW_POINTS = 20  # are each marked
ABOVE: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": 4, "columnspacing": 1}
BARS = 60
MOST_LABELS, MOST_TICKS = 10, 20
WIDTH = 9.0


def picture(draw: Callable[[Figure], None], height: float = 3.0) -> str:
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(WIDTH, height), layout="constrained")
        draw(figure)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def scores(figure: Figure, scale: Scale, sides: Mapping[str, Scores], threshold: float) -> None:
    """Histograms, and beside them the DET curve of each side against the owner."""
    left, right = figure.subplots(1, 2, width_ratios=(1.5, 1))
    counts = {side: sides[side].histogram() for side in COLOURS if side in sides}
    used = np.flatnonzero(sum(counts.values()))
    edges = np.histogram_bin_edges([*scale.edges[[used[0], used[-1] + 1]], threshold], BARS)
    for side, histogram in counts.items():
        bars, _ = np.histogram(scale.edges[:-1], edges, weights=histogram / histogram.sum())
        label = f"{side} ({histogram.sum():,})"
        left.stairs(100 * bars, edges, fill=True, alpha=0.55, color=COLOURS[side], label=label)
    left.axvline(threshold, color="0.2", linestyle=":", label="threshold")
    left.set(xlabel=scale.label, ylabel="share of attempts (%)")
    left.legend(**ABOVE)
    others = [side for side in counts if side != GENUINE and GENUINE in counts]
    det(right, {side: det_curve(counts[GENUINE], counts[side]) for side in others})


def det(chart: Axes, curves: Mapping[str, tuple[Array, Array]]) -> None:
    """The axes end where the scores do: three scores show nothing below a third."""
    drawn = {side: np.array(curve) for side, curve in curves.items() if len(curve[0])}
    if not drawn:
        chart.set_axis_off()
        chart.text(0.5, 0.5, "No DET curve: no scores overlap" * bool(curves), ha="center", color="0.35")
        return
    for side, rates in drawn.items():
        marker = "o" if np.unique(rates, axis=1).shape[1] < FEW_POINTS else ""
        chart.plot(*ndtri(rates[::-1]), marker=marker, color=COLOURS[side], label=f"against {side}s")
    for axis in (chart.xaxis, chart.yaxis):
        axis.set_ticks(ndtri(DET_PERCENTS / 100), [f"{each:g}" for each in DET_PERCENTS])
    reach = ndtri(np.hstack([*drawn.values()]))
    ylim, xlim = ((rates.min(initial=0) - 0.2, rates.max(initial=0) + 0.2) for rates in reach)
    chart.set(xlim=xlim, ylim=ylim)
    chart.set(xlabel="falsely let in (%)", ylabel="falsely refused (%)")
    chart.grid(color="0.9")
    chart.legend(**ABOVE)


def time_to_lock(figure: Figure, tallies: Sequence[Tally], horizon: float) -> None:
    chart = figure.subplots()
    for number, tally in enumerate(tallies):
        times, locked = tally.times.so_far()
        share = 100 * np.r_[0, locked] / tally.trials
        chart.step(
            np.r_[0, times, horizon],
            np.r_[share, share[-1]],
            where="post",
            linestyle=("-", "--", ":")[number // 10 % 3],
            label=_label(tally.case.name),
        )
    chart.set(xlabel="seconds after sitting down", ylabel="sessions locked (%)")
    chart.set(xlim=(0, horizon), ylim=(-2, 102))
    figure.legend(loc="outside right upper")


def sweep(figure: Figure, swept: Sweep) -> None:
    """Rates with their intervals. Values are evenly spaced, since sweeps often span orders of size."""
    chart = figure.subplots()
    values = {str(value): value for points in swept.lines.values() for value, _ in points}
    is_scale = all(map(is_number, values.values()))
    names = sorted(values, key=values.__getitem__) if is_scale else [*values]
    for number, (label, points) in enumerate(swept.lines.items()):
        ordered = sorted(
            (names.index(str(value)), each["low"], each["rate"], each["high"]) for value, each in points
        )
        places, (low, rate, high) = np.array(ordered)[:, 0], 100 * np.array(ordered)[:, 1:].T
        aside = 0.3 * ((number + 0.5) / len(swept.lines) - 0.5)
        chart.errorbar(
            places + aside,
            rate,
            ((rate - low).clip(0), (high - rate).clip(0)),
            fmt="o-" if is_scale else "o",
            elinewidth=0.7,
            capsize=2,
            label=_label(label) if number < MOST_LABELS else None,
        )
    step = -(-len(names) // MOST_TICKS)
    ticks = [printable(name)[:24] for name in names[::step]]
    slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if len("".join(ticks)) > 60 else {}
    chart.set_xticks(range(0, len(names), step), ticks, **slant)
    chart.set(xlabel=printable(swept.setting), ylabel="transactions accepted (%)", ylim=(-3, 103))
    chart.set_xlim(-0.5, len(names) - 0.5)
    if any(swept.lines):
        figure.legend(loc="outside right upper")


def checks(figure: Figure, curves: Curves) -> None:
    species = [*dict.fromkeys(name for lines in curves.values() for name in lines)]
    drawn = {}
    for place, (check, lines) in enumerate(curves.items(), 1):
        chart = figure.add_subplot(-(-len(curves) // 3), 3, place)
        for name, (refused, let_in) in lines.items():
            number = species.index(name)
            style = ("-", "--", ":")[number // 10 % 3]
            drawn[_label(name)] = chart.plot(
                100 * let_in, 100 * refused, style, marker=".", color=f"C{number}"
            )[0]
        chart.set(title=check, xlim=(-4, 104), ylim=(-4, 104))
    figure.supxlabel("APCER: attacks passed (%)", size="medium")
    figure.supylabel("BPCER: owner refused (%)", size="medium")
    figure.legend(drawn.values(), drawn, loc="outside right upper")


def _label(name: str) -> str:
    return " " + printable(name)[:48]  # a leading underscore would hide it


def trace(figure: Figure, panels: Trace) -> None:
    charts = figure.subplots(1, len(panels), squeeze=False)[0]
    for chart, (label, lines) in zip(charts, panels.items(), strict=True):
        reference, *measured = lines
        chart.step(reference["seconds"], reference["values"], "0.6", where="post", label=reference["name"])
        for line in measured:
            chart.plot(line["seconds"], line["values"], ".-", color=COLOURS[ATTACK], label=line["name"])
        chart.set(xlabel="seconds", ylabel=label)
        chart.legend(**ABOVE)
