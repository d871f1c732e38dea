"""Turns each frame into a sample, measuring only what is asked for."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from gazekey.common.arrays import Image
from gazekey.common.sample import Need, Sample
from gazekey.models.networks import Networks
from gazekey.vision.colour import face_colour
from gazekey.vision.embedding import FaceEmbedder, SFace
from gazekey.vision.eye_picture import eye_picture
from gazekey.vision.eyes import Blinks, Eye, find_eyes
from gazekey.vision.head import Head, HeadAnchor
from gazekey.vision.landmarks import INNER_CORNER, OUTER_CORNER, UPPER_LID
from gazekey.vision.limbus import iris_centre
from gazekey.vision.track import FaceTracker, Tracked

IRIS_LEVER_MM = 10.5  # from the eyeball's centre to the iris
FOCAL_LENGTH = 1.25  # in picture heights, for a typical webcam; calibration absorbs the error
FACE_WEIGHTS = np.array([0.45, 0.35, 0.2])


class Observer:
    """Serves one run of frames from one camera."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._tracker = FaceTracker(networks)
        self._embedder: FaceEmbedder = SFace(networks)
        self._blinks = Blinks()
        self._anchor, self._anchored_track = HeadAnchor(), 0

    def observe(self, image: Image, time: float, need: Need) -> Sample:
        face = self._tracker.follow(image, time)
        return Sample(time) if face is None else self._measure(face, time, need)

    def _measure(self, face: Tracked, time: float, need: Need) -> Sample:
        image, mesh, head = face.picture, face.mesh, Head.of(face.mesh)
        x, y = head.lids_centre[:2]
        reach = round(40 * head.pixels_per_mm)
        sample = Sample(
            time,
            track=face.track,
            confidence=face.confidence,
            distance_mm=FOCAL_LENGTH * min(image.shape[:2]) / head.pixels_per_mm,
            turn=head.turn,
            brightness=cv2.mean(image[max(int(y), 0) :, max(int(x) - reach, 0) :][:reach, : 2 * reach])[1],
            colour=face_colour(image, head) if Need.COLOUR in need else None,
            eye_picture=eye_picture(image, mesh) if Need.EYE_PICTURE in need else None,
        )
        if Need.GAZE in need:
            eyes = find_eyes(self._networks, image, mesh)
            if self._blinks.shut(eyes):
                return sample
            sample = self._with_gaze(sample, face, head, eyes, need)
        return replace(sample, embedding=self._embedder.embed(image, mesh)) if Need.FACE in need else sample

    def _with_gaze(
        self, sample: Sample, face: Tracked, head: Head, eyes: Sequence[Eye], need: Need
    ) -> Sample:
        if self._anchored_track != face.track:
            self._anchor, self._anchored_track = HeadAnchor(), face.track
        grey = cv2.cvtColor(face.picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
        centre, turn, relief = self._anchor.locate(grey, face.mesh, head, relief=Need.RELIEF in need)
        edge = np.mean([iris_centre(grey, eye, head) for eye in eyes], axis=0)
        iris = np.mean([eye.iris for eye in eyes], axis=0)
        corners = np.mean([eye.lids[[OUTER_CORNER, INNER_CORNER]] for eye in eyes], axis=(0, 1))
        lid = np.mean([eye.lids[UPPER_LID][1:-1] for eye in eyes], axis=(0, 1))
        pixels = np.concatenate([edge - centre, iris - centre, iris - corners, (lid - centre)[1:]])
        # Light and pose mislead each of these in its own way.
        middle = np.array([corners[0], head.eyeball_centre[0], centre[0]]) @ FACE_WEIGHTS
        return replace(
            sample,
            # The picture's right and down are the person's left and down.
            gaze_features=np.concatenate([-np.degrees(pixels / (IRIS_LEVER_MM * head.pixels_per_mm)), turn]),
            iris_mm=float((edge[0] - middle) / head.pixels_per_mm),
            relief=relief,
        )
