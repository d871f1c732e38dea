"""On rendered frames. test_real_faces.py has real ones."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from gazekey.common.stimulus import NO_VEIL
from gazekey.watch.actions import CheckFace, CheckLight
from gazekey.watch.face_watch import FaceWatch
from gazekey.watch.results import LightSeen
from gazekey_sim.faces.model import roster_face
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.video.room_light import Light

LIGHT = Light(wall_colour=(190.0, 180.0, 160.0))
SEATED = 10  # frames, by when the camera has settled


def picture(light=LIGHT, aside=0.0, yaw=0.0):
    posture = Posture(np.array([aside, 0, 550.0]), np.array([0, yaw, 0.0]), np.zeros(3))
    return Renderer(roster_face(3), light).draw(posture)


def watch(networks, pictures):
    face = FaceWatch(networks, [], 1.0)
    frames = enumerate([picture()] * SEATED + pictures)
    return face, [face.check(CheckFace(), frame, number / 4) for number, frame in frames][SEATED:]


def hidden(frame):
    frame[205:330, 262:378] = cv2.blur(frame, (61, 61))[205:330, 262:378]
    return frame


def test_turning_away_and_a_hidden_face_are_no_break(networks):
    turning = [picture(yaw=yaw) for yaw in (15, 35, 50, 35, 15, 0)]
    _, seen = watch(networks, [*turning, *[hidden(picture())] * 3, *[picture()] * 3])
    assert all(each.present and not each.broke for each in seen)
    assert None in [each.track for each in seen]
    assert seen[-1].track is not None


@pytest.mark.parametrize(
    "after",
    [
        lambda: [picture(replace(LIGHT, wall_colour=(120.0, 130.0, 140.0)))],
        lambda: [picture(aside=130)],
        lambda: [picture(aside=2000)],
        lambda: [picture(replace(LIGHT, tint=(0.7, 0.75, 0.8)), aside=45)] * 9,
    ],
    ids=["other surroundings", "a leap", "an empty seat", "other light on the face"],
)
def test_what_is_a_break(networks, after):
    assert any(each.broke for each in watch(networks, after())[1])


def test_a_small_jump_is_told_but_is_no_break(networks):
    seen = watch(networks, [picture(aside=2), picture(aside=20)])[1]
    assert [(each.jumped, each.broke) for each in seen] == [(False, False), (True, False)]


def test_a_clock_that_goes_back_is_another_camera(networks):
    assert watch(networks, [])[0].check(CheckFace(), picture(), 0).broke


def test_a_light_check_ends_without_evidence_or_veil_when_the_face_changes(networks):
    face, veils = watch(networks, [])[0], []
    frames = iter((frame, 2.5 + n / 15) for n, frame in enumerate([picture()] * 36 + [picture(aside=60)]))
    assert face.check_light(CheckLight(0.5), lambda: next(frames), veils.append) == LightSeen(None)
    assert (veils[0].opacity, veils[-1]) == (0.5, NO_VEIL)
