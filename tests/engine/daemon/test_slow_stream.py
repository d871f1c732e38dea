from types import SimpleNamespace

import numpy as np
import pytest

from gazekey.common.errors import RefusedError
from gazekey.daemon import slow_stream
from gazekey.sensors.camera import Frame


@pytest.fixture
def rig(monkeypatch, tmp_path):
    """A plain file stands in for the node: inotify reports an `open` of either."""
    rig = SimpleNamespace(now=100.0, lamp=[], node=tmp_path / "video0", stream=slow_stream.SlowStream(0))
    rig.node.touch()

    def open_camera(paths, uid, fps):
        paths[0].read_bytes()
        rig.lamp.append("on")
        frame = Frame(rig.now, np.zeros((2, 2, 3), np.uint8))
        return SimpleNamespace(read=lambda until: frame, close=lambda: rig.lamp.append("off"))

    monkeypatch.setattr(slow_stream, "open_camera", open_camera)
    monkeypatch.setattr(slow_stream, "time", SimpleNamespace(monotonic=lambda: rig.now))
    yield rig
    rig.stream.close()


def seconds_refused(rig, seconds, before_each=lambda: None):
    refused = 0
    for _ in range(seconds):
        rig.now += 1
        before_each()
        try:
            rig.stream.read([rig.node])
        except RefusedError:
            refused += 1
    return refused


def test_the_lamp_is_steady_until_another_program_opens_the_camera(rig):
    assert (seconds_refused(rig, 60), rig.lamp) == (0, ["on"])
    rig.node.read_bytes()
    assert (seconds_refused(rig, 1), rig.lamp) == (1, ["on", "off"])
    assert (seconds_refused(rig, 60), rig.lamp) == (6, ["on", "off", "on"])


def test_opening_it_over_and_over_does_not_blind_the_watch(rig):
    assert seconds_refused(rig, 120, rig.node.read_bytes) == 4 * 7
