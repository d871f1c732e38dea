"""Turns each frame into a sample, measuring only what is asked for."""

import cv2
import numpy as np

from gazekey.arrays import Array, Image
from gazekey.challenge.sample import Need, Sample
from gazekey.models.networks import Networks
from gazekey.vision.crop import shrink
from gazekey.vision.embedding import embed
from gazekey.vision.eyes import Blinks, find_eyes
from gazekey.vision.head import Head, HeadAnchor
from gazekey.vision.landmarks import INNER_CORNER, OUTER_CORNER, UPPER_LID
from gazekey.vision.limbus import iris_centre
from gazekey.vision.track import FaceTracker

IRIS_LEVER_MM = 10.5  # from the eyeball's centre to the iris
FOCAL_LENGTH = 1.25  # in picture heights, for a typical webcam; calibration absorbs the error


class Observer:
    """Serves one run of frames from one camera."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._tracker = FaceTracker(networks)
        self._blinks = Blinks()
        self._anchor, self._anchored_track = HeadAnchor(), 0

    def observe(self, image: Image, time: float, need: Need) -> Sample:
        image = shrink(image)
        mesh = self._tracker.follow(image, time)
        if mesh is None:
            return Sample(time)
        head = Head.of(mesh)
        cues = self._gaze_cues(image, mesh, head) if Need.GAZE in need else None
        blinking = Need.GAZE in need and cues is None
        x, y = head.lids_centre[:2]
        reach = round(40 * head.pixels_per_mm)
        return Sample(
            time,
            track=self._tracker.track,
            confidence=self._tracker.confidence,
            distance_mm=FOCAL_LENGTH * min(image.shape[:2]) / head.pixels_per_mm,
            turn=head.turn,
            brightness=cv2.mean(image[max(int(y), 0) :, max(int(x) - reach, 0) :][:reach, : 2 * reach])[1],
            cues=cues,
            embedding=embed(self._networks, image, mesh) if Need.FACE in need and not blinking else None,
        )

    def _gaze_cues(self, image: Image, mesh: Array, head: Head) -> Array | None:
        """As `Sample.cues` lists them, or None in a blink."""
        eyes = find_eyes(self._networks, image, mesh)
        if self._blinks.shut(eyes):
            return None
        if self._anchored_track != self._tracker.track:
            self._anchor, self._anchored_track = HeadAnchor(), self._tracker.track
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.float32)
        centre, turn = self._anchor.locate(grey, mesh, head)
        edge = np.mean([iris_centre(grey, eye, head) for eye in eyes], axis=0)
        iris = np.mean([eye.iris for eye in eyes], axis=0)
        corners = np.mean([eye.lids[[OUTER_CORNER, INNER_CORNER]] for eye in eyes], axis=(0, 1))
        lid = np.mean([eye.lids[UPPER_LID][1:-1] for eye in eyes], axis=(0, 1))
        pixels = np.concatenate([edge - centre, iris - centre, iris - corners, (lid - centre)[1:]])
        # The picture's right and down are the person's left and down.
        return np.concatenate([-np.degrees(pixels / (IRIS_LEVER_MM * head.pixels_per_mm)), turn])
