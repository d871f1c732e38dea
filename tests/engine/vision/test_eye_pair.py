from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from gazekey.common.sample import Need
from gazekey.vision.eye_pair import EyePair
from gazekey.vision.observer import Observer
from gazekey.vision.track import FaceTracker
from gazekey_sim.faces.model import roster_face
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.video.room_light import Light


def test_eyes_whose_irises_vanish_are_shut_though_they_seem_little_narrower():
    pair, eyes = EyePair(), [SimpleNamespace(openness=0.2)] * 2
    assert not any(pair.are_shut(eyes, (0.6, 0.6)) for _ in range(5))
    assert pair.are_shut([SimpleNamespace(openness=0.17)] * 2, (0.04, 0.04))


def test_an_eye_whose_iris_is_hidden_drops_out_without_moving_the_reading():
    pair = EyePair()
    for _ in range(30):
        assert pair.merge(np.array(-4.0), np.array(4.0), (0.5, 0.5)) == 0
    assert pair.merge(np.array(-4.0), np.array(4.0), (0.5, 0.02)) == 0
    assert pair.merge(np.array(-3.0), np.array(-5.0), (0.5, 0.02)) == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize(
    "coating", [(150, 20, 0), (0, 130, 10), (120, 0, 120)], ids=["blue", "green", "violet"]
)
def test_the_gaze_is_read_through_coloured_glare(networks, coating):
    renderer, observer, across = Renderer(roster_face(210), Light()), Observer(networks), []
    for number, x in enumerate([0, 0, -96]):
        frame = renderer.draw(Posture(np.array([0, 0, 550.0]), np.zeros(3), np.array([x, 60.0, 0])))
        glare = np.zeros_like(frame)
        glare[228:252, 270:370] = coating
        glare[:, 288:350] = 0  # its edges cross the irises
        sample = observer.observe(cv2.add(frame, glare), number / 30, Need.GAZE)
        assert sample.has_glare
        across.append(sample.gaze_features[0])
    assert across[2] - across[1] == pytest.approx(10, abs=3)


@pytest.mark.parametrize(
    ("visit", "still", "is_blink"),
    [("a_9", 15, False), ("d_1", 15, False), ("d_3", 6, True)],
    ids=["smiling", "looking down", "shut"],
)
def test_narrow_real_eyes_are_a_blink_only_if_their_irises_are_hidden(
    networks, corpus, visit, still, is_blink
):
    """Model-labelled. All three are under 72% of their usual height."""
    observer, files = Observer(networks), sorted(corpus.glob(f"webcam/dots/{visit}_*.jpg"))
    for file in [*files, files[still]]:
        sample = observer.measure(FaceTracker(networks).follow(cv2.imread(str(file)), 0), 0, Need.GAZE)
    assert (sample.gaze_features is None) == is_blink
