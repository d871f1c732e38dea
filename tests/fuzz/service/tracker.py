"""A tracker's socket gives possible values at increasing times, or a CameraError."""

import contextlib
import os
import struct

import harness
import numpy as np

with harness.instrumented():
    from gazekey.common.errors import CameraError
    from gazekey.sensors.tracker import Tracker


def test(data):
    cut, times = 37 * len(data) // 100, []
    with (
        harness.sensor() as (path, accept),
        contextlib.closing(Tracker(path, os.geteuid())) as tracker,
        accept() as sender,
        contextlib.suppress(CameraError),
    ):
        for piece in (data[:cut], data[cut:]):
            sender.sendall(piece)
            samples = tracker.read()
            assert not (np.abs(samples.gaze) > 180).any()
            assert not ((samples.pupil <= 0) | (samples.pupil > 20)).any()
            samples.mean_gaze()
            times += samples.time.tolist()
    assert np.isfinite(times).all()
    assert (np.diff(times) > 0).all()
    assert not times or times[0] >= 0


if __name__ == "__main__":
    harness.fuzz(
        test, [b"".join(struct.pack("<7d", row / 50, 1, 2, 3, 4, 5, 6) for row in range(n)) for n in (3, 120)]
    )
