"""The engine's end of an eye tracker's socket. docs/recordings.md describes the records."""

import time
from pathlib import Path

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import CameraError
from gazekey.recordings.recording import Recording
from gazekey.sensors.peer import connect

# Seconds on CLOCK_MONOTONIC, then x and y in degrees and the pupil in mm, for the left eye and the right.
RECORD = np.dtype([("time", "<f8"), ("eyes", "<f8", (2, 3))])
MAX_RATE_HZ = 2500
RATE_SPAN = 100  # samples; the limit holds over each run this long, which allows for jitter
MAX_AHEAD_S = 3600  # tells another clock, such as the calendar's, from a small error
MAX_READ = 1 << 20  # bytes a call, so that no sender can hold the engine up


def pack(recording: Recording) -> bytes:
    """A single eye is sent as the left. A pupil that is not in mm is sent as missing."""
    records = np.full(len(recording.time), np.nan, RECORD)
    records["time"] = recording.time
    records["eyes"][:, : recording.eyes, :2] = recording.gaze
    if recording.pupil is not None and recording.pupil_in_mm:
        records["eyes"][:, : recording.eyes, 2] = recording.pupil
    return records.tobytes()


class Tracker:
    def __init__(self, path: Path, uid: int) -> None:
        self._path = path
        self._connection = connect(path, uid)
        self._connection.setblocking(False)
        self._partial = b""
        self._recent = np.empty(0)

    def read(self) -> Recording:
        """The samples since the last call, perhaps none, always with two eyes. Never waits."""
        received = self._partial + self._receive()
        records = np.frombuffer(received, RECORD, len(received) // RECORD.itemsize)
        self._partial = received[records.nbytes :]
        self._check(records["time"])
        gaze, pupil = records["eyes"][..., :2], records["eyes"][..., 2]
        gaze = np.where((np.abs(gaze) <= 180).all(axis=2, keepdims=True), gaze, np.nan)
        pupil = np.where((pupil > 0) & (pupil <= 20), pupil, np.nan)
        return Recording(records["time"].copy(), gaze, pupil, pupil_in_mm=True)

    def close(self) -> None:
        self._connection.close()

    def _receive(self) -> bytes:
        try:
            received = self._connection.recv(MAX_READ)  # takes all that is queued
        except BlockingIOError:
            return b""
        except OSError as error:
            raise self._fault(f"is no longer connected ({error.strerror})") from error
        if not received:
            raise self._fault("closed the connection")
        return received

    def _check(self, stamps: Array) -> None:
        stamps = np.concatenate([self._recent, stamps])
        if not ((stamps >= 0) & (stamps < time.monotonic() + MAX_AHEAD_S)).all():
            raise self._fault("sent a time that is not on CLOCK_MONOTONIC")
        if (stamps[1:] <= stamps[:-1]).any():
            raise self._fault("sent a time that does not increase")
        if (stamps[RATE_SPAN:] - stamps[:-RATE_SPAN] < RATE_SPAN / MAX_RATE_HZ).any():
            raise self._fault(f"sent more than {MAX_RATE_HZ} samples a second")
        self._recent = stamps[-RATE_SPAN:].copy()

    def _fault(self, what: str) -> CameraError:
        """Also hangs up: nothing that follows a fault is believed."""
        self.close()
        return CameraError(f"The eye tracker at {self._path} {what}.")
