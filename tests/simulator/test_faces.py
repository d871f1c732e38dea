from dataclasses import replace

import cv2
import numpy as np
import pytest

from gazekey.common.errors import BadInputError
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.sample import Need
from gazekey.vision.observer import Observer
from gazekey_eval.readers.manifest import read_manifest
from gazekey_sim.faces.model import roster_face, shipped_model
from gazekey_sim.faces.portrait import portrait_face
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.faces.roster import least_alike, seen_in_sitting
from gazekey_sim.video.room_light import Light

UPRIGHT = Posture(position=np.array([0, 0, 500.0]), turn=np.zeros(3), looking_at=np.zeros(3))


def picture(face, **changes):
    return Renderer(face, Light()).draw(replace(UPRIGHT, **changes))


def embedding(networks, image):
    found = Observer(networks).observe(image, 0, Need.GAZE | Need.FACE).embedding
    assert found is not None, "no face with open eyes was tracked"
    return found


def distances(first, second):
    return np.linalg.norm(np.array(first)[:, None] - second, axis=2)


@pytest.fixture(scope="module", params=[16, pytest.param(1, marks=pytest.mark.slow)], ids=["some", "all"])
def roster(request, networks):
    numbers = range(0, len(shipped_model().roster), request.param)
    # In seats, poses and rooms other than those that the roster was picked in.
    return [seen_in_sitting(networks, roster_face(number), [number, 1000]) for number in numbers]


def test_roster_faces_are_tracked_and_told_apart(roster):
    assert distances(roster, roster)[np.triu_indices(len(roster), 1)].min() > FACE_LIMITS.standard


def test_no_roster_face_matches_a_london_portrait(roster, networks, corpus):
    entries = read_manifest(corpus / "faces/london/manifest.csv")
    samples = (Observer(networks).observe(cv2.imread(str(entry.file)), 0, Need.FACE) for entry in entries)
    assert distances(roster, [sample.embedding for sample in samples]).min() > FACE_LIMITS.standard


def test_of_two_faces_alike_the_roster_keeps_one_and_none_like_a_real_person():
    axes = np.eye(4)
    faces = np.array([axes[0], axes[0] + 0.1 * axes[1], axes[1], axes[2], axes[3], np.full(4, np.nan)])
    assert least_alike(faces, axes[3:], 3).tolist() == [0, 2, 3]


def test_freely_invented_faces_are_about_as_unlike_as_real_people_drawn_by_the_renderer(networks):
    model, rng = shipped_model(), np.random.default_rng(1)
    seen = np.array([embedding(networks, picture(model.face(model.invent(rng)))) for _ in range(24)])
    assert (seen @ seen.T)[np.triu_indices(len(seen), 1)].mean() < 0.22  # London's portraits give 0.19


def test_glasses_change_the_picture_about_the_eyes_only(networks):
    face = roster_face(3)
    bare, worn = picture(face), picture(face, glasses=True)
    rows = np.flatnonzero((bare != worn).any(axis=(1, 2)))
    assert 205 < rows.min() < 230 < 250 < rows.max() < 280
    assert embedding(networks, worn).shape == (128,)


def test_a_portrait_becomes_the_same_face_with_eyes_that_move(networks, tmp_path):
    portrait = picture(roster_face(4), position=np.array([0, 0, 350.0]))
    cv2.imwrite(str(tmp_path / "me.png"), portrait)
    face, observer = portrait_face(networks, tmp_path / "me.png"), Observer(networks)
    assert np.linalg.norm(embedding(networks, picture(face)) - embedding(networks, portrait)) < 0.35
    ahead, aside = (picture(face, looking_at=np.array([x, 0.0, 0])) for x in (0, -88))
    *_, before, after = (
        observer.observe(each, n / 30, Need.GAZE) for n, each in enumerate([ahead, ahead, aside])
    )
    assert after.gaze_features[0] - before.gaze_features[0] == pytest.approx(10, abs=3)


def test_photographed_composites_keep_their_identity(networks, corpus):
    files = sorted((corpus / "faces/composites").glob("*.jpg"))[::3]
    photos = [embedding(networks, cv2.imread(str(file))) for file in files]
    drawn = [embedding(networks, picture(portrait_face(networks, file))) for file in files]
    assert distances(photos, drawn).diagonal().max() < FACE_LIMITS.standard


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"position": np.array([900, 0, 500.0])}, "shows no face"),
        ({"turn": np.array([0, 35.0, 0])}, "turned away"),
    ],
)
def test_an_unusable_portrait_is_refused(networks, tmp_path, changes, complaint):
    cv2.imwrite(str(tmp_path / "me.png"), picture(roster_face(4), **changes))
    with pytest.raises(BadInputError, match=rf"me\.png.*{complaint}"):
        portrait_face(networks, tmp_path / "me.png")
