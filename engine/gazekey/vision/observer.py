"""Turns each frame into a sample, measuring only what is asked for."""

from dataclasses import replace

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.common.sample import Need, Sample
from gazekey.models.networks import Networks
from gazekey.vision.colour import face_colour
from gazekey.vision.embedding import FaceEmbedder, SFace
from gazekey.vision.eye_pair import EyePair, iris_contrast
from gazekey.vision.eyes import Eye, find_eyes
from gazekey.vision.glare import find_glare
from gazekey.vision.head import Head, HeadAnchor
from gazekey.vision.landmarks import INNER_CORNER, OUTER_CORNER, UPPER_LID
from gazekey.vision.limbus import iris_centre
from gazekey.vision.mouth import smile_mm
from gazekey.vision.track import FaceTracker, Tracked

IRIS_LEVER_MM = 10.5  # from the eyeball's centre to the iris
HALF_SPACING_MM = 31.5
FOCAL_LENGTH = 1.25  # in picture heights, for a typical webcam; calibration absorbs the error
FACE_WEIGHTS = np.array([0.45, 0.35, 0.2])


class Observer:
    """Serves one run of frames from one camera."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._tracker = FaceTracker(networks)
        self._embedder: FaceEmbedder = SFace(networks)
        self._track, self._anchor, self._eye_pair = 0, HeadAnchor(), EyePair()

    def observe(self, image: Image, time: float, need: Need) -> Sample:
        face = self._tracker.follow(image, time)
        return Sample(time) if face is None else self.measure(face, time, need)

    def measure(self, face: Tracked, time: float, need: Need) -> Sample:
        image, mesh, head = face.picture, face.mesh, Head.of(face.mesh)
        x, y = head.lids_centre[:2]
        reach = round(40 * head.pixels_per_mm)
        sample = Sample(
            time,
            track=face.track,
            confidence=face.confidence,
            distance_mm=FOCAL_LENGTH * min(image.shape[:2]) / head.pixels_per_mm,
            turn=head.turn,
            smile_mm=smile_mm(mesh, head),
            brightness=cv2.mean(image[max(int(y), 0) :, max(int(x) - reach, 0) :][:reach, : 2 * reach])[1],
            colour=face_colour(image, head) if Need.COLOUR in need else None,
        )
        if Need.GAZE in need:
            sample = self._with_gaze(sample, face, head, need)
            if sample.gaze_features is None:
                return sample
        return replace(sample, embedding=self._embedder.embed(image, mesh)) if Need.FACE in need else sample

    def _with_gaze(self, sample: Sample, face: Tracked, head: Head, need: Need) -> Sample:
        """Unchanged in a blink."""
        if self._track != face.track:
            self._track, self._anchor, self._eye_pair = face.track, HeadAnchor(), EyePair()
        glare = find_glare(face.picture, head)
        eyes = find_eyes(self._networks, face.picture, face.mesh, glare)
        grey = cv2.cvtColor(face.picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
        views = [
            face.picture[..., each.clearest_channel].astype(np.float32) if each.hides_eye else grey
            for each in glare
        ]
        contrasts = [iris_contrast(view, eye, head) for view, eye in zip(views, eyes, strict=True)]
        if self._eye_pair.are_shut(eyes, contrasts):
            return sample
        centre, relief = self._anchor.locate(grey, face.mesh, head, relief=Need.RELIEF in need)
        right, left = (_points(view, eye, head) for view, eye in zip(views, eyes, strict=True))
        # Each eye against its own place in the head, so that the two can stand in for each other.
        half_spacing = head.axes[0, :2] * (HALF_SPACING_MM * head.pixels_per_mm)
        edge, iris, corners, lid = self._eye_pair.merge(right + half_spacing, left - half_spacing, contrasts)
        pixels = np.concatenate([edge - centre, iris - centre, iris - corners, (lid - centre)[1:]])
        # Light and pose mislead each of these in its own way.
        middle = np.array([corners[0], head.eyeball_centre[0], centre[0]]) @ FACE_WEIGHTS
        # The picture's right and down are the person's left and down.
        degrees = -np.degrees(pixels / (IRIS_LEVER_MM * head.pixels_per_mm))
        return replace(
            sample,
            gaze_features=np.concatenate([degrees, sample.turn]),
            has_glare=any(each.hides_eye for each in glare),
            iris_mm=float((edge[0] - middle) / head.pixels_per_mm),
            relief=relief,
        )


def _points(grey: Array, eye: Eye, head: Head) -> Array:
    """The iris's centre by its edge and by the model, the middle of the corners, and the upper lid."""
    corners, lid = eye.lids[[OUTER_CORNER, INNER_CORNER]], eye.lids[UPPER_LID][1:-1]
    return np.array([iris_centre(grey, eye, head), eye.iris, corners.mean(axis=0), lid.mean(axis=0)])
