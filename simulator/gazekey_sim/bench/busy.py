"""Logins on one core that other programs keep busy, before a camera that waits for nobody."""

import contextlib
import os
import sys
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from gazekey.auth.admission import Limits
from gazekey.common.stimulus import Stimulus
from gazekey.sensors.camera import Frame
from gazekey.sensors.drained import DrainedCamera
from gazekey.sensors.frame_socket import LATEST_FRAME_SECONDS
from gazekey.store.counters import AttemptCounters
from gazekey_sim.actors import genuine
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.monitor import Monitor
from gazekey_sim.sandbox.processes import child
from gazekey_sim.sandbox.sandbox import Sandbox
from gazekey_sim.visit import Visit

POLL_SECONDS = 0.002


class LiveCamera(DrainedCamera):
    """Runs on the wall clock. What is drawn late is seen late, and a frame that is not fetched is lost."""

    def __init__(self, visit: Visit, monitor: Monitor) -> None:
        self.exposed = self.delivered = 0
        self._told = 0.0
        self._visit, self._monitor, self._began = visit, monitor, time.monotonic()
        self._drawn = deque[tuple[float, Stimulus]]()
        self._last: list[Stimulus | None] = [None] * 5
        monitor.on_output = self._note
        super().__init__()

    def read(self, until: float) -> Frame:
        stamp, image = super().read(until)
        self.delivered += image is not None
        # A starved renderer can fall further behind than the socket lets a frame be.
        stamp = max(stamp, self._told - 0.9 * LATEST_FRAME_SECONDS)
        self._told = max(stamp, self._told) + 1e-6
        return Frame(stamp, image)

    def _frames(self) -> Iterator[Frame]:
        screen = self._visit.screen
        while self._running:
            now = time.monotonic() - self._began
            while self._drawn:
                shown, stimulus = self._drawn.popleft()
                screen.show(stimulus, after=max(shown - screen.env.now, 0))
            stamp, image = self._visit.camera.read(now)
            if image is None:
                time.sleep(POLL_SECONDS)
            else:
                self.exposed += 1
                yield Frame(self._began + stamp, image)

    def _note(self, output: str) -> None:
        picture: list[Stimulus | None] = [
            *self._monitor.picture(),
            *self._monitor.cues(),
            self._monitor.tint(),
        ]
        changed = [new for new, old in zip(picture, self._last, strict=True) if new and new != old]
        self._drawn.extend((time.monotonic() - self._began, each) for each in changed)
        self._last = picture


def logins(box: Sandbox, count: int, rivals: int) -> tuple[list[pam.Answer], float]:
    """With that many other programs on the core. Also the percentage of frames that the engine never got."""
    cameras: list[LiveCamera] = []

    def live(visit: Visit) -> LiveCamera:
        cameras.append(LiveCamera(visit, box.monitor))
        return cameras[-1]

    patient, box.rig.camera_for, answers = box.rig.camera_for, live, []
    with _on_one_core():
        box.restart_engine()
    for _ in range(count):
        box.seat(genuine)  # on a busy machine the engine would not wait for the simulator to build its scene
        with _on_one_core(), contextlib.ExitStack() as running:
            for _ in range(rivals):  # each in a session of its own, or Linux would count them as one
                running.enter_context(child([sys.executable, "-c", "while True: pass"], Path(os.devnull)))
            answers.append(pam.log_in(box.pam_folder, box.alice.name))
        AttemptCounters(box.vault, Limits()).record_password(box.alice)
    box.rig.camera_for = patient
    box.restart_engine()
    delivered, exposed = sum(each.delivered for each in cameras), sum(each.exposed for each in cameras)
    return answers, 100 - 100 * delivered / max(exposed, 1)


@contextlib.contextmanager
def _on_one_core() -> Iterator[None]:
    """For this thread and what it starts. The simulator's threads keep every core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
