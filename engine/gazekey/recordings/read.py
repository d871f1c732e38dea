"""Opens a recording."""

from pathlib import Path

import numpy as np

from gazekey.recordings.recording import Recording


def read_recording(path: Path) -> Recording:
    table = np.genfromtxt(path, delimiter=",", names=True)
    names = table.dtype.names or ()

    def pair(prefix: str) -> np.ndarray:
        return np.column_stack([table[f"{prefix}_x_deg"], table[f"{prefix}_y_deg"]])

    eyes = [pair(eye) for eye in ("left", "right") if f"{eye}_x_deg" in names]
    target = pair("target") if "target_x_deg" in names else None
    return Recording(table["time_s"], np.stack(eyes, axis=1), target=target)
