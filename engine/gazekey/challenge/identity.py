"""Whether a face is the enrolled one."""

import math
from collections.abc import Iterable

import numpy as np

from gazekey.arrays import Array
from gazekey.challenge.look import Look

FACE_THRESHOLD = 0.43
STRANGER_DISTANCE = 0.6  # no pose or blur takes one person's face this far


def face_distance(enrolled: Array, embedding: Array) -> float:
    """To the nearest enrolled pose, or to their mean, which is often nearer still."""
    offsets = enrolled - embedding
    to_mean = offsets.sum(axis=0) / len(offsets)
    return math.sqrt(min(np.einsum("ij,ij->i", offsets, offsets).min(), to_mean @ to_mean))


def nearest_face(looks: Iterable[Look], embedding: Array) -> float:
    return min(face_distance(look.embeddings, embedding) for look in looks)
