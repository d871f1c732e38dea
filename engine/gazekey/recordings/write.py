"""Writes a recording in the plain form."""

import gzip
from pathlib import Path

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.files import write_atomically
from gazekey.recordings.recording import Recording


def write_recording(path: Path, recording: Recording) -> None:
    """Gzipped if the name ends in .gz. Gaze is biometric, so only the owner may read the file."""
    import pyarrow as pa  # type: ignore[import-untyped]
    import pyarrow.csv  # type: ignore[import-untyped]

    columns = _columns(recording)
    arrays = [
        pa.array(np.round(values.astype(float), 6 if name == "time_s" else 4), mask=~np.isfinite(values))
        for name, values in columns.items()
    ]
    text = pa.BufferOutputStream()
    text.write(f"{','.join(columns)}\n".encode())
    pyarrow.csv.write_csv(
        pa.table(arrays, list(columns)), text, pyarrow.csv.WriteOptions(include_header=False)
    )
    content = text.getvalue().to_pybytes()
    write_atomically(path, gzip.compress(content, 1, mtime=0) if path.suffix == ".gz" else content)


def _columns(recording: Recording) -> dict[str, Array]:
    columns = {"time_s": recording.time}
    for index, eye in enumerate(("left", "right")[: recording.eyes]):
        columns[f"{eye}_x_deg"], columns[f"{eye}_y_deg"] = recording.gaze[:, index].T
        if recording.pupil is not None:
            columns[f"{eye}_pupil{'_mm' if recording.pupil_in_mm else ''}"] = recording.pupil[:, index]
    if recording.target is not None:
        columns["target_x_deg"], columns["target_y_deg"] = recording.target.T
    light = {"screen_brightness": recording.screen_brightness, "ambient_lux": recording.ambient_lux}
    return columns | {name: values for name, values in light.items() if values is not None}
