"""Faces that hang the wrong way up, or are small or blurred."""

import cv2
import numpy as np
import pytest

from gazekey.common.sample import Need
from gazekey.vision import embedding
from gazekey.vision.mesh import find_mesh
from gazekey.vision.observer import Observer
from gazekey_sim.faces.model import roster_face
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.video.room_light import Light

AHEAD = Posture(position=np.array([20, -10, 550.0]), turn=np.zeros(3), looking_at=np.array([90, 60.0, 0]))


@pytest.fixture(scope="module")
def frame():
    return Renderer(roster_face(210), Light()).draw(AHEAD)


def seen(networks, image, need=Need.FACE):
    return Observer(networks).observe(np.ascontiguousarray(image), 0, need)


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_a_turned_camera_sees_the_same_face_and_gaze(networks, frame, quarter_turns):
    both = Need.FACE | Need.GAZE
    upright, turned = seen(networks, frame, both), seen(networks, np.rot90(frame, quarter_turns), both)
    assert upright.embedding @ turned.embedding > 0.95
    assert turned.gaze_features[:2] == pytest.approx(upright.gaze_features[:2], abs=3)


def test_real_strangers_upside_down_are_still_themselves(networks, corpus):
    photos = [cv2.imread(str(file)) for file in sorted((corpus / "faces/lfw").glob("*_0001.jpg"))[:20]]
    upright, turned = (
        np.array([seen(networks, np.rot90(each, k)).embedding for each in photos]) for k in (0, 2)
    )
    assert (upright * turned).sum(axis=1).min() > 0.85
    assert (turned @ turned.T)[np.triu_indices(len(photos), 1)].max() < 0.5


@pytest.mark.parametrize("size", [(1080, 1920), (2160, 3840)])
def test_a_small_face_is_found_in_a_large_frame(networks, frame, size):
    large = np.full((*size, 3), 120, np.uint8)
    large[500:980, 1200:1840] = frame
    assert seen(networks, large).embedding @ seen(networks, frame).embedding > 0.9


@pytest.mark.parametrize(
    "spoil",
    [
        lambda frame: cv2.GaussianBlur(frame, (0, 0), 6),
        lambda frame: cv2.resize(frame, None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA),
    ],
    ids=["blurred", "tiny"],
)
def test_a_face_without_detail_is_tracked_but_not_embedded(networks, frame, spoil):
    sample = seen(networks, spoil(frame))
    assert sample.track is not None
    assert sample.embedding is None


def test_a_face_that_is_not_upright_is_not_embedded(networks, frame):
    turned = cv2.rotate(frame, cv2.ROTATE_180)
    assert embedding.SFace(networks).embed(turned, find_mesh(networks, turned).mesh) is None
