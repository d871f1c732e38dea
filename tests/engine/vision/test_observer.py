from dataclasses import replace

import numpy as np
import pytest

from gazekey.common.sample import Need
from gazekey.vision.observer import Observer
from gazekey_sim.faces.model import roster_face
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.video.room_light import Light

AHEAD = Posture(position=np.array([0, 0, 550.0]), turn=np.zeros(3), looking_at=np.array([0, 60.0, 0]))


@pytest.fixture(params=[210, 211, 212])
def film(request, networks):
    renderer = Renderer(roster_face(request.param), Light())

    def film(*postures, interval=1 / 30):
        observer = Observer(networks)
        frames = [
            np.zeros((480, 640, 3), np.uint8) if each is None else renderer.draw(each) for each in postures
        ]
        return [observer.observe(frame, number * interval, Need.GAZE) for number, frame in enumerate(frames)]

    return film


@pytest.mark.parametrize("shift", [(10, 0), (-10, 0), (0, 6), (0, -8)])
def test_gaze_is_in_degrees_to_the_right_and_up(film, shift):
    moved = AHEAD.looking_at - 550 * np.radians([*shift, 0])
    *_, before, after = film(AHEAD, AHEAD, replace(AHEAD, looking_at=moved))
    assert (after.gaze_features - before.gaze_features)[:2] == pytest.approx(shift, abs=2.5)


def test_head_motion_is_not_taken_for_gaze(film):
    *_, before, after = film(AHEAD, AHEAD, replace(AHEAD, turn=np.array([-3.0, 4, 0])))
    assert after.gaze_features[7:] - before.gaze_features[7:] == pytest.approx((4, 3), abs=2)
    assert (
        np.abs(after.gaze_features - before.gaze_features)[:2].max() < 3
    )  # the eyes moved by 35 degrees' worth


def test_a_blink_gives_no_gaze_and_keeps_the_track(film):
    samples = film(AHEAD, replace(AHEAD, blink=1), AHEAD)
    assert [sample.gaze_features is None for sample in samples] == [False, True, False]
    assert len({sample.track for sample in samples}) == 1


def test_a_gap_a_pause_or_a_leap_starts_a_new_track(film):
    first, gap, last = film(AHEAD, None, AHEAD)
    assert gap.track is None
    assert first.track != last.track
    first, last = film(AHEAD, AHEAD, interval=0.5)
    assert first.track != last.track
    first, last = film(AHEAD, replace(AHEAD, position=np.array([55, 0, 550.0])))
    assert first.track != last.track


def test_a_face_at_the_edge_of_the_frame_is_no_crash(film):
    samples = film(*(replace(AHEAD, position=np.array([x, x * 0.75, 550.0])) for x in range(-150, -400, -12)))
    assert samples[0].track is not None
    assert samples[-1].track is None
