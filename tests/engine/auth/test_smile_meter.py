import numpy as np
import pytest

from gazekey.auth.smile_meter import SmileMeter
from gazekey.common.sample import Sample


def change_mm(smile_mm, turn_deg=lambda time: 0, seconds=2):
    meter = SmileMeter()
    for time in np.arange(0, seconds, 1 / 30):
        meter.see(Sample(time, 1, turn=np.array([turn_deg(time), 0]), smile_mm=smile_mm(time)))
    return meter.change_mm


def test_the_largest_change_stays():
    assert change_mm(lambda time: 8 * (0.5 < time < 1), seconds=7) == 8


@pytest.mark.parametrize(
    ("smile_mm", "turn_deg"),
    [
        pytest.param(lambda time: None, lambda time: 0, id="no face"),
        pytest.param(lambda time: 20 * (time == 0), lambda time: 0, id="the first frame alone"),
        pytest.param(lambda time: 20 * (time == 1), lambda time: 0, id="one frame"),
        pytest.param(lambda time: 30 * time, lambda time: 40 * time, id="a quick turn"),
    ],
)
def test_these_are_no_smile(smile_mm, turn_deg):
    assert change_mm(smile_mm, turn_deg) == 0


def test_a_slow_drift_counts_only_for_four_seconds():
    assert change_mm(lambda time: time, seconds=12) == pytest.approx(4, abs=0.1)


def test_a_restart_forgets_the_earlier_mouth():
    meter = SmileMeter()
    for frame in range(12):
        if frame == 6:
            meter.restart()
        meter.see(Sample(frame / 30, 1, smile_mm=9.0 * (frame in (3, 4, 5))))
    assert meter.change_mm == 0
