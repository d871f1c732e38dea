"""Whether a face is the enrolled one. More frames, poses or looks give a stranger no more chances."""

import math
from collections.abc import Sequence

from gazekey.auth.evidence import Answer
from gazekey.auth.look import Look
from gazekey.common.arrays import Array
from gazekey.common.face_model import FACE_LIMITS

# Of the dots' windows, these few may not match, or a third. Else a look-alike could wait for lucky frames.
FORGIVEN_MISMATCHES = 2
MATCHES_PER_MISMATCH = 2
SHORTEST_MEAN = 0.9  # LFW's strangers were measured against means of about this length


def face_distance(poses: Array, embedding: Array) -> float:
    """To the poses' mean, at unit length. The nearest pose would be the luckiest of five tries.

    Poses that differ much are not scaled all the way, and so match less.
    """
    mean = poses.mean(axis=0)
    mean /= max(math.sqrt(mean @ mean), SHORTEST_MEAN)
    offset = mean - embedding
    return math.sqrt(offset @ offset + max(1 - mean @ mean, 0))


def nearest_face(looks: Sequence[Look], embedding: Array) -> float:
    """To the nearest look, plus as much as makes each of n looks n times harder to match."""
    nearest = min(face_distance(look.embeddings, embedding) for look in looks)
    return math.sqrt(nearest**2 + FACE_LIMITS.tail * math.log(len(looks)))


class FaceMatch:
    """The faces of one attempt, taken together."""

    def __init__(self, looks: Sequence[Look], threshold: float) -> None:
        self._looks, self._threshold = looks, threshold
        self._matches = self._mismatches = 0
        self._saw_stranger = False

    def matches(self, embedding: Array, *, turning: bool = False) -> bool:
        """Counts one face. A `turning` one may well be missed, so it counts only as a stranger's."""
        distance = nearest_face(self._looks, embedding)
        matches = distance <= self._threshold
        self._saw_stranger |= not distance <= FACE_LIMITS.stranger
        if not turning:
            self._matches += matches
            self._mismatches += not matches
        return matches

    def answer(self) -> Answer:
        """So far."""
        forgiven = max(FORGIVEN_MISMATCHES, self._matches / MATCHES_PER_MISMATCH)
        if self._saw_stranger or self._mismatches > forgiven:
            return Answer.FAILED
        return Answer.PASSED if self._matches else Answer.NOT_MEASURABLE
