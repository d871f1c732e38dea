"""The facts that tell whether a recording was read rightly and is worth using."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gazekey.common.arrays import Array
from gazekey_eval.readers.trace import Trace

PAUSE_STEPS = 10  # a step this many samples long is a pause in the recording, not a dropped sample
UNIT_NAMES = {"deg": "degrees", "px": "pixels", "mm": "mm", "norm": "fractions of the screen"}


def summarise(trace: Trace) -> dict[str, Any]:
    samples = trace.samples
    seen = np.isfinite(samples.gaze[..., 0]) & np.isfinite(samples.gaze[..., 1])
    pupil = None if samples.pupil is None else _percentiles(samples.pupil, 50)
    extras = {
        "target": samples.target,
        "screen_brightness": samples.screen_brightness,
        "ambient_lux": samples.ambient_lux,
    }
    return {
        "format": trace.format,
        "samples": len(samples.time),
        "valid_fraction": float(seen.any(axis=1).mean()),
        "rate_hz": round(samples.rate_hz, 3),
        "eyes": samples.eyes,
        "duration_s": round(float(samples.time[-1] - samples.time[0]), 6),
        "pauses": len(pauses(samples.time, samples.rate_hz)),
        "valid_fraction_by_eye": seen.mean(axis=0).tolist(),
        "unit": trace.unit,
        "geometry": trace.geometry,
        "x_range": _percentiles(samples.gaze[..., 0], 1, 99),
        "y_range": _percentiles(samples.gaze[..., 1], 1, 99),
        "pupil_median": pupil[0] if pupil else None,
        "pupil_in_mm": samples.pupil_in_mm,
        "also": [name for name, values in extras.items() if values is not None],
    }


def describe(facts: dict[str, Any]) -> Iterator[str]:
    yield f"  Format    {facts['format']}"
    yield "  Samples   {samples:,} at {rate_hz:.1f} Hz over {duration_s:.1f} s; pauses: {pauses}".format(
        **facts
    )
    each = (
        " (left {:.1%}, right {:.1%})".format(*facts["valid_fraction_by_eye"]) if facts["eyes"] == 2 else ""
    )
    yield f"  Eyes      {facts['eyes']}, seen in {facts['valid_fraction']:.1%} of samples{each}"
    if facts["x_range"] and facts["y_range"]:
        spans = "x {:.4g} to {:.4g}, y {:.4g} to {:.4g}".format(*facts["x_range"], *facts["y_range"])
        yield f"  Gaze      {spans}, in {UNIT_NAMES[facts['unit']]} (1st to 99th percentile)"
    yield f"  Geometry  {facts['geometry']}"
    if facts["pupil_median"] is not None:
        unit = "mm" if facts["pupil_in_mm"] else "tracker units"
        yield f"  Pupil     median {facts['pupil_median']:.4g} {unit}"
    if facts["also"]:
        yield f"  Also      {', '.join(facts['also'])}"


def pauses(time: Array, rate_hz: float) -> Array:
    """The first row after each pause."""
    return np.flatnonzero(np.diff(time) * rate_hz > PAUSE_STEPS) + 1


def _percentiles(values: Array, *percents: float) -> list[float] | None:
    known = values[np.isfinite(values)]
    if not len(known):
        return None
    return [round(float(value), 3) for value in np.percentile(known, percents, overwrite_input=True)]
