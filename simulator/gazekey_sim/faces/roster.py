"""Picks, from many invented faces, those that the engine tells apart best in any pose and light."""

from collections.abc import Sequence

import numpy as np
import simpy
from tqdm import tqdm

from gazekey.common.arrays import Array
from gazekey.common.sample import Need
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey_sim.faces.model import Face, FaceModel
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.traits import Sitting
from gazekey_sim.video.webcam import Webcam

CANDIDATES, SHORTLIST, ROSTER_SIZE = 3400, 600, 192
VIEWS = 5  # of each face on the shortlist
FURTHER_TURN_DEG = (6, 10, 0)  # beyond a sitting's own pose, as in a login's turn
CROWDING = 40  # a cosine higher by 1/40 counts e times as much against a face


def seen_in_sitting(networks: Networks, face: Face, seed: Sequence[int]) -> Array:
    """The embedding of one webcam frame, from a random seat in a random room. NaN if there is none."""
    rng = np.random.default_rng(seed)
    sitting = Sitting.draw(rng)
    turn = sitting.turn + rng.uniform(-1, 1, 3) * FURTHER_TURN_DEG
    picture = Renderer(face, sitting.light).draw(Posture(sitting.position, turn, np.array([0, 95.0, 0])))
    image = Webcam(simpy.Environment(), lambda: picture, sitting.light.level, rng).read(np.inf).image
    assert image is not None
    embedding = Observer(networks).observe(image, 0, Need.GAZE | Need.FACE).embedding
    return np.full(128, np.nan) if embedding is None else embedding


def pick_roster(networks: Networks, model: FaceModel, real: Array) -> Array:
    """Coefficients. `real` are the embeddings of real people, to keep away from as well."""
    rng = np.random.default_rng(0)
    candidates = np.array([model.invent(rng) for _ in range(CANDIDATES)])
    numbers = np.arange(CANDIDATES)
    for views, count in ((1, SHORTLIST), (VIEWS, ROSTER_SIZE)):
        seen = [_views(networks, model, candidates[each], each, views) for each in tqdm(numbers.tolist())]
        numbers = numbers[least_alike(np.mean(seen, axis=1), real, count)]
    return np.asarray(candidates[numbers])


def _views(networks: Networks, model: FaceModel, coefficients: Array, number: int, views: int) -> Array:
    face = model.face(coefficients)
    return np.array([seen_in_sitting(networks, face, [number, view]) for view in range(views)])


def least_alike(embeddings: Array, others: Array, count: int) -> Array:
    """Indices, found by dropping the face with the most near neighbours until `count` are left."""
    kept = np.isfinite(embeddings[:, 0])
    units = np.nan_to_num(embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True)).astype(float)
    nearness = np.exp(CROWDING * units @ units.T) * (1 - np.eye(len(units))) * kept
    crowding = nearness.sum(axis=1) + np.exp(CROWDING * units @ others.T).sum(axis=1)
    while kept.sum() > count:
        worst = np.where(kept, crowding, -np.inf).argmax()
        kept[worst] = False
        crowding -= nearness[:, worst]
    return np.flatnonzero(kept)
