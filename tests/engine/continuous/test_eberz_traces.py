"""Synthetic eyes for the tests of Eberz et al.'s method."""

from dataclasses import replace

import numpy as np

from gazekey.recordings.recording import Recording


def trace(seed=0, *, seconds=20.0, rate=250, eyes=2, dwell=0.25, noise=0.01, pupil=4.0):
    """Jumps of 3 to 6 degrees, 30 ms long, about every `dwell` seconds."""
    rng = np.random.default_rng(seed)
    time = np.arange(round(seconds * rate)) / rate
    jumps = int(seconds / dwell) + 2
    places = rng.uniform(1.5, 3, (jumps, 2)) * (-1) ** np.arange(jumps)[:, None] * [1, 0.3]
    knots = np.arange(jumps + 1) * dwell + rng.uniform(-0.02, 0.02, jumps + 1)
    knots = (knots[:, None] + [-0.015, 0.015]).ravel()[1:-1]
    path = np.column_stack([np.interp(time, knots, np.repeat(axis, 2)) for axis in places.T])
    gaze = path[:, None] + rng.normal(0, noise, (len(time), eyes, 2))
    if pupil is None:
        return Recording(time, gaze)
    unrest = np.interp(time, knots, rng.normal(0, 0.05, len(knots)))
    return Recording(time, gaze, pupil + unrest[:, None] + rng.normal(0, 0.01, (len(time), eyes)), True)


def lit(recording, screen, lux, *, screen_slope=-1.0, lux_slope=-0.3):
    """Each light goes steadily from its first level to its second, the screen four times over."""
    progress = recording.time / recording.time[-1]
    screen = screen[0] + (screen[1] - screen[0]) * (4 * progress % 1)
    lux = lux[0] + (lux[1] - lux[0]) * progress
    change = screen_slope * screen + lux_slope * np.log1p(lux)
    return replace(
        recording, pupil=recording.pupil + 2 + change[:, None], screen_brightness=screen, ambient_lux=lux
    )


def without(recording, start, stop, eye=slice(None)):
    gaze = recording.gaze.copy()
    gaze[(recording.time >= start) & (recording.time < stop), eye] = np.nan
    return replace(recording, gaze=gaze)


def write_manifest(folder, recordings):
    """Takes recordings by (person, visit, task)."""
    rows = ["person,visit,task,file"]
    for key, recording in recordings.items():
        columns = {"time_s": recording.time}
        for index, eye in enumerate(("left", "right")[: recording.eyes]):
            columns[f"{eye}_x_deg"], columns[f"{eye}_y_deg"] = recording.gaze[:, index].T
            if recording.pupil is not None:
                columns[f"{eye}_pupil_mm"] = recording.pupil[:, index]
        if recording.ambient_lux is not None:
            columns |= {
                "screen_brightness": recording.screen_brightness,
                "ambient_lux": recording.ambient_lux,
            }
        name = "-".join(key) + ".csv"
        table = np.column_stack(list(columns.values()))
        np.savetxt(folder / name, table, "%.5f", ",", header=",".join(columns), comments="")
        rows.append(",".join([*key, name]))
    (folder / "manifest.csv").write_text("\n".join(rows) + "\n")
    return folder / "manifest.csv"
