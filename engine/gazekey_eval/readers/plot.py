"""Draws a recording's trace, events and pupil over time."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gazekey.common.arrays import Array
from gazekey.common.text import printable
from gazekey_eval.readers.summary import UNIT_NAMES, pauses
from gazekey_eval.readers.trace import Trace

BINS = 4000  # over twice the picture's width
EYE_COLOURS = ("#0072b2", "#d55e00")


def draw(path: Path, title: str, trace: Trace, events: Mapping[str, Array]) -> None:
    """`events` gives, for each kind of event, which samples belong to it."""
    samples = trace.samples
    time = samples.time - samples.time[0]
    breaks = pauses(time, samples.rate_hz)
    figure = Figure(figsize=(13, 8), dpi=120, layout="constrained")
    across, upward, strip, pupil = figure.subplots(4, sharex=True, height_ratios=(3, 3, 1.5, 2))
    heading = f"{printable(title)}: {trace.format}, {samples.rate_hz:.0f} Hz"
    figure.suptitle(heading, parse_math=False)
    names = ("left eye", "right eye") if samples.eyes == 2 else ("gaze",)

    for axis, (axes, label) in enumerate(((across, "Horizontal"), (upward, "Vertical"))):
        if samples.target is not None:
            _line(axes, time, samples.target[:, axis], breaks, "#aaaaaa", "target")
        for eye, name in enumerate(names):
            _line(axes, time, samples.gaze[:, eye, axis], breaks, EYE_COLOURS[eye], name)
        axes.set_ylabel(f"{label} ({UNIT_NAMES[trace.unit]})")
    upward.yaxis.set_inverted(trace.unit != "deg")
    across.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, frameon=False)

    if events:
        _strip(strip, time, breaks, events)
    else:
        _note(strip, "No events: they need gaze in degrees, at 10 Hz or more")
    if samples.pupil is None:
        _note(pupil, "No pupil size in this file")
    else:
        for eye, name in enumerate(names):
            _line(pupil, time, samples.pupil[:, eye], breaks, EYE_COLOURS[eye], name)
        pupil.set_ylabel(f"Pupil ({'mm' if samples.pupil_in_mm else 'tracker units'})")
    pupil.set_xlabel("Time (s)")
    pupil.set_xlim(0, time[-1] or 1)
    figure.savefig(path, format="png")


def _line(axes: Axes, time: Array, values: Array, breaks: Array, colour: str, label: str) -> None:
    """Each bin's extremes, so that an hour draws quickly and no spike is lost."""
    starts = _bin_starts(time, breaks)
    extremes = np.column_stack([np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)])
    cuts = 2 * np.searchsorted(starts, breaks)
    x, y = (np.insert(series, cuts, np.nan) for series in (time[starts].repeat(2), extremes.ravel()))
    axes.plot(x, y, color=colour, linewidth=0.8, label=label)
    # A value between two gaps has no line to lie on.
    known = np.pad(np.isfinite(extremes[:, 0]), 1)
    alone = known[1:-1] & ~known[:-2] & ~known[2:]
    axes.plot(time[starts[alone]], extremes[alone, 0], ".", color=colour, markersize=2)


def _strip(axes: Axes, time: Array, breaks: Array, events: Mapping[str, Array]) -> None:
    starts = _bin_starts(time, breaks)
    begin, end = time[starts], np.append(time[starts[1:] - np.isin(starts[1:], breaks)], time[-1])
    for row, members in enumerate(events.values()):
        held = np.logical_or.reduceat(members, starts)
        spans = list(zip(begin[held], (end - begin)[held], strict=True))
        axes.broken_barh(spans, (row - 0.35, 0.7), color="#444444", linewidth=0.3)
    axes.set_yticks(range(len(events)), list(events))
    axes.set_ylim(len(events) - 0.5, -0.5)


def _bin_starts(time: Array, breaks: Array) -> Array:
    return np.union1d(np.searchsorted(time, np.linspace(0, time[-1], BINS)), breaks)


def _note(axes: Axes, text: str) -> None:
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", color="#555555")
    axes.set_yticks([])
