"""A tester's own video, played to the camera."""

import functools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from gazekey.common.arrays import Image
from gazekey.common.errors import BadInputError
from gazekey_attacks.actors import fitted
from gazekey_attacks.attack import Attack
from gazekey_attacks.context import AttackContext
from gazekey_attacks.victim import Footage
from gazekey_eval.readers.video import read_frames
from gazekey_sim.actors import Setting
from gazekey_sim.scenario_file import Between
from gazekey_sim.video.webcam import FPS, Scene

MOST_SECONDS = 10.0  # longer than an attempt; it takes 280 MB


@dataclass(frozen=True)
class Clip(Attack):
    """A tester's video on a flawless screen that fills the camera's view, blind to the dot."""

    blind = True

    file: Path
    start_seconds: Annotated[float, Between(0, 3600)] = 0.0

    def objection(self, level: str, strangers: int) -> str | None:
        _footage(self.file, self.start_seconds, 0.0)  # raises what is wrong with the file
        return None

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        footage = _kept_footage(self.file, self.start_seconds, self.file.stat().st_mtime_ns)
        return lambda: footage.at(setting.screen.now)


@functools.lru_cache(1)
def _kept_footage(file: Path, start: float, changed: int) -> Footage[Image]:
    return _footage(file, start, MOST_SECONDS)


def _footage(file: Path, start: float, seconds: float) -> Footage[Image]:
    """At the camera's rate: each shot is the frame that the video was showing then."""
    shots: list[Image] = []
    first, latest, since_start = None, None, -math.inf
    for time, frame in read_frames(file):
        first = time if first is None else first
        since_start = time - first - start
        due = round(min(since_start, seconds) * FPS)
        if latest is not None and due > len(shots):
            shots += [fitted(latest)] * (due - len(shots))
        latest = frame
        if since_start >= seconds:
            break
    if latest is None or since_start < 0:
        raise BadInputError(f"{file} has no picture from {start:g} s on.")
    return Footage([*shots, fitted(latest)], [])
