"""Whether a face is the enrolled one."""

import numpy as np

from gazekey.arrays import Array

FACE_THRESHOLD = 0.45
STRANGER_DISTANCE = 0.6  # no pose or blur takes one person's face this far


def face_distance(enrolled: Array, embedding: Array) -> float:
    """To the nearest enrolled pose, or to their mean, which is often nearer still."""
    references = np.vstack([enrolled, enrolled.mean(axis=0)])
    return float(np.linalg.norm(references - embedding, axis=1).min())
