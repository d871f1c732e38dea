from dataclasses import replace

import cv2
import numpy as np
import pytest

from gazekey.auth.identity import face_distance, nearest_face
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.sample import Need
from gazekey.vision.observer import Observer
from support.eyes import LOOK


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def test_one_lucky_pose_is_no_match():
    poses = unit(np.random.default_rng(0).normal(size=(5, 128)))
    assert face_distance(poses[:1], poses[0]) == pytest.approx(0, abs=1e-6)
    assert face_distance(poses, poses[0]) > FACE_LIMITS.standard


def test_like_poses_match_their_mean():
    poses = unit(np.array([[1, 0.3], [1, -0.3]]))
    assert face_distance(poses, np.array([1, 0])) == pytest.approx(0, abs=1e-6)


def test_each_further_look_makes_all_harder_to_match():
    distances = [nearest_face([LOOK] * count, LOOK.embeddings[0] + 0.08) for count in range(1, 6)]
    assert distances[0] == pytest.approx(0.08 * 128**0.5)
    assert distances == sorted(set(distances))


def test_five_unrelated_real_looks_admit_no_more_strangers_than_one(networks, corpus):
    """The worst case. It counts at a wider distance than a login's, to find enough strangers."""

    files = sorted((corpus / "faces/lfw").glob("*_0001.jpg"))[:150]
    faces = [Observer(networks).observe(cv2.imread(str(file)), 0, Need.FACE).embedding for file in files]
    looks = [replace(LOOK, embeddings=face[None]) for face in faces[:75]]

    def share_admitted(count):
        owners = [looks[first : first + count] for first in range(0, len(looks), count)]
        return np.mean([nearest_face(owner, face) < 1.19 for owner in owners for face in faces[75:]])

    assert share_admitted(5) < 1.2 * share_admitted(1)
