"""What the default login and this method's challenge cost the engine, without the simulator's share."""

import time
from collections.abc import Iterator

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.common.errors import GazekeyError
from gazekey.ma2018.procedures import Challenge
from gazekey.ma2018.route import FPS
from gazekey.ma2018.streams import Streams
from gazekey.models.networks import Networks
from gazekey.sensors.camera import Frame
from gazekey.vision.observer import Observer
from gazekey_sim.actors import genuine
from gazekey_sim.ma2018.takes import learn, perform
from gazekey_sim.visit import Visit

OWNER = 200
ATTEMPTS = 2


class Stopwatch:
    """Notes the CPU seconds that pass between each frame and the next."""

    def __init__(self, visit: Visit) -> None:
        self._laps: list[float] = []
        self._read, self._since = visit.camera.read, 0.0
        visit.camera.read = self.read  # type: ignore[method-assign]

    def read(self, until: float) -> Frame:
        self.laps()
        frame = self._read(until)
        if frame.image is not None:
            self._laps.append(0)
        self._since = time.process_time()
        return frame

    def laps(self) -> list[float]:
        if self._laps:
            self._laps[-1] += time.process_time() - self._since
        return self._laps


def timings(networks: Networks, streams: Streams) -> Iterator[str]:
    look, _ = Visit(genuine, OWNER, [0]).enrol(Observer(networks))
    profile = learn(Visit(genuine, OWNER, [0], fps=FPS), [0], networks, streams)
    if look is None or profile is None:
        raise GazekeyError("The simulated user could not enrol.")
    for attempt in range(1, ATTEMPTS + 1):
        watch = Stopwatch(visit := Visit(genuine, OWNER, [attempt]))
        yield _told("Default", visit.log_in(Observer(networks), look).message, watch.laps())
        watch = Stopwatch(visit := Visit(genuine, OWNER, [attempt]))
        challenge = Challenge(visit.screen.area, [profile], choose_with(np.random.default_rng(attempt)))
        yield _told("Ma et al.", perform(challenge, visit, networks, streams).message, watch.laps())


def _told(method: str, message: str, laps: list[float]) -> str:
    median, slow = 1000 * np.percentile(laps, (50, 99))
    return (
        f"{method}: {sum(laps):.2f} s of CPU for {len(laps)} frames (median {median:.1f} ms, 99th percentile "
        f"{slow:.1f} ms); {1000 * laps[-1]:.0f} ms from the last frame to the verdict. {message}"
    )
