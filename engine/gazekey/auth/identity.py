"""How far a face is from the enrolled one. More poses and more looks give a stranger no more chances."""

import math
from collections.abc import Sequence

import numpy as np

from gazekey.auth.look import Look
from gazekey.common.arrays import Array
from gazekey.common.face_model import FACE_LIMITS


def face_distance(poses: Array, embedding: Array) -> float:
    """The root mean square over the poses. The nearest one would be the luckiest of five tries."""
    offsets = poses - embedding
    return math.sqrt(np.einsum("ij,ij->", offsets, offsets) / len(offsets))


def nearest_face(looks: Sequence[Look], embedding: Array) -> float:
    """To the nearest look, plus as much as makes each of n looks n times harder to match."""
    nearest = min(face_distance(look.embeddings, embedding) for look in looks)
    return math.sqrt(nearest**2 + FACE_LIMITS.tail * math.log(len(looks)))
