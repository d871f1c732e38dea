"""Logins on one core that another program keeps busy, before a camera that waits for nobody."""

import contextlib
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator

from gazekey.admission import Limits
from gazekey.sensors.camera import Frame
from gazekey.stimulus import Stimulus
from gazekey.store.ledger import Ledger
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.monitor import Monitor
from gazekey_sim.sandbox.sandbox import Sandbox
from gazekey_sim.visit import Visit

POLL_SECONDS = 0.002


class LiveCamera:
    """Runs on the wall clock. What is drawn late is seen late, and a frame that is not fetched is lost."""

    def __init__(self, visit: Visit, monitor: Monitor) -> None:
        self.exposed = self.delivered = 0
        self._visit, self._monitor, self._began = visit, monitor, time.monotonic()
        self._drawn = deque[tuple[float, Stimulus]]()
        self._last: list[Stimulus | None] = [None] * 3
        monitor.on_output = self._note

    def read(self, until: float) -> Frame:
        while True:
            now, newest = time.monotonic() - self._began, None
            while self._drawn:
                shown, stimulus = self._drawn.popleft()
                self._visit.screen.show(stimulus, after=max(shown - self._visit.screen.env.now, 0))
            while (frame := self._visit.camera.read(now)).image is not None:
                newest, self.exposed = frame, self.exposed + 1
            if newest and newest.time < until:
                self.delivered += 1
                return newest
            if now >= until:
                return Frame(time.monotonic() - self._began, None)
            time.sleep(POLL_SECONDS)

    def close(self) -> None:
        self._visit.camera.close()

    def _note(self, output: str) -> None:
        picture = [*self._monitor.picture(), self._monitor.tint()]
        changed = [new for new, old in zip(picture, self._last, strict=True) if new and new != old]
        self._drawn.extend((time.monotonic() - self._began, each) for each in changed)
        self._last = picture


def logins(box: Sandbox, count: int) -> tuple[int, float]:
    """How many pass, and the percentage of frames that the engine never got."""
    cameras: list[LiveCamera] = []

    def live(visit: Visit) -> LiveCamera:
        cameras.append(LiveCamera(visit, box.monitor))
        return cameras[-1]

    patient, box.rig.camera_for, passed = box.rig.camera_for, live, 0
    with _on_one_busy_core():
        box.restart_engine()
        for _ in range(count):
            passed += pam.log_in(box.pam_folder, box.alice.name).granted
            Ledger(box.vault, Limits()).record_password(box.alice)
    box.rig.camera_for = patient
    box.restart_engine()
    return passed, 100 - 100 * sum(each.delivered for each in cameras) / max(
        sum(each.exposed for each in cameras), 1
    )


@contextlib.contextmanager
def _on_one_busy_core() -> Iterator[None]:
    """For this thread and what it starts. The simulator's threads keep every core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as burner:
        try:
            yield
        finally:
            burner.kill()
            os.sched_setaffinity(0, cores)
