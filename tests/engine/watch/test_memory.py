import gc
import mmap
import sys
from pathlib import Path

import numpy as np
import pytest

from gazekey.auth.policy import STANDARD
from gazekey.watch.actions import CheckFace
from gazekey.watch.face_watch import FaceWatch
from gazekey.watch.results import FaceSeen, LightSeen
from gazekey_sim.faces.model import roster_face
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.trials.watch import VirtualWatch
from gazekey_sim.video.room_light import Light


class Owner:
    """For 8 s of every five minutes, one `FaceWatch` does all its work on frames. The rest are made up."""

    def __init__(self, networks):
        self._face, renderer = FaceWatch(networks, [], 1), Renderer(roster_face(3), Light())
        postures = (
            Posture(np.array([yaw, 0, 550.0]), np.array([0, yaw, 0.0]), np.zeros(3))
            for yaw in range(-12, 13, 2)
        )
        self._pictures = [renderer.draw(posture) for posture in postures]

    def use_camera(self, now, action):
        if not isinstance(action, CheckFace):
            return LightSeen(200.0), now
        if now % 300 < 8:
            picture = self._pictures[round(6 + 6 * np.sin(now))]
            self._face.check(CheckFace(action.identify, eyes=True, relief=True), picture, now)
        distance = 0.5 if action.identify else None
        return FaceSeen(
            True, 1, broke=now % 300 == 0, distance=distance, eyes_moved=True, has_relief=True
        ), now


@pytest.mark.slow
def test_memory_stays_flat_over_eight_hours(networks):
    watch, owner, held = VirtualWatch(STANDARD, camera=True), Owner(networks), []
    for hour in range(1, 9):
        assert watch.run(owner, hour * 3600) is None
        watch.distances.clear()  # the simulator's own record
        gc.collect()
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
        held.append((resident / 1e6, sys.getallocatedblocks()))
    megabytes, objects = np.subtract(held[-1], held[0])
    print(f"\nfrom the first hour to the eighth: {megabytes:+.2f} MB, {objects:+.0f} objects")
    assert megabytes < 3
    assert objects < 500
