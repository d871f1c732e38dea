"""Finds one face and follows its mesh from frame to frame."""

import cv2
import numpy as np

from gazekey.arrays import Array, Image
from gazekey.models.networks import Networks
from gazekey.vision.crop import Region, apply, as_input, warp
from gazekey.vision.landmarks import LEFT_EYE, OUTER_CORNER, RIGHT_EYE

DETECTOR_PIXELS = 128
MESH_PIXELS = 192
MARGIN = 1.5  # the mesh model expects the face to fill two thirds of its input
MAX_GAP_SECONDS = 0.35
MAX_LEAP = 0.1  # of the region's side, between frames

ANCHORS = np.array(
    [
        ((column + 0.5) / cells, (row + 0.5) / cells)
        for cells, per_cell in ((16, 2), (8, 6))
        for row in range(cells)
        for column in range(cells)
        for _ in range(per_cell)
    ]
)


class FaceTracker:
    """`track` numbers the unbroken runs: it changes whenever the face could have been exchanged."""

    def __init__(self, networks: Networks) -> None:
        self.track = 0
        self.confidence = 0.0  # the mesh model's log odds, for the last frame
        self._networks = networks
        self._region: Region | None = None
        self._seen_at = -np.inf

    def follow(self, image: Image, time: float) -> Array | None:
        """The mesh, 468 x 3 in pixels, or None without a face."""
        previous = self._region if time - self._seen_at <= MAX_GAP_SECONDS else None
        mesh = self._fit(image, previous) if previous else self._acquire(image)
        if mesh is None:
            self._region = None
            return None
        self._region, self._seen_at = _region_around(mesh), time
        if previous is None or _leapt(previous, self._region):
            self.track += 1
        return mesh

    def _acquire(self, image: Image) -> Array | None:
        region = self._detect(image)
        rough = self._fit(image, region) if region else None
        return None if rough is None else self._fit(image, _region_around(rough))

    def _detect(self, image: Image) -> Region | None:
        """The largest face, since its owner sits nearest."""
        height, width = image.shape[:2]
        side = max(height, width)
        square = cv2.copyMakeBorder(image, 0, side - height, 0, side - width, cv2.BORDER_CONSTANT)
        small = cv2.resize(square, (DETECTOR_PIXELS, DETECTOR_PIXELS), interpolation=cv2.INTER_AREA)
        boxes, logits = self._networks.detector(as_input(small) * 2 - 1)
        # Each box is a centre, a size and six key points, the eyes first.
        boxes = boxes.reshape(-1, 8, 2).astype(float) / DETECTOR_PIXELS
        sizes = np.where(logits > 0, boxes[:, 1].max(axis=1), 0)
        if sizes.max() <= 0:
            return None
        best = np.where(sizes > 0.8 * sizes.max(), logits, -np.inf).argmax()
        centre, _, right_eye, left_eye = boxes[best, :4]
        return Region((centre + ANCHORS[best]) * side, sizes[best] * side * MARGIN, left_eye - right_eye)

    def _fit(self, image: Image, region: Region) -> Array | None:
        to_frame = region.to_frame(MESH_PIXELS)
        points, presence = self._networks.mesh(as_input(warp(image, to_frame, MESH_PIXELS)))
        self.confidence = float(presence[0])
        if not self.confidence > 0:
            return None
        points = points.reshape(-1, 3)
        return np.column_stack([apply(to_frame, points), points[:, 2] * region.side / MESH_PIXELS])


def _region_around(mesh: Array) -> Region:
    x, y = mesh[:, 0], mesh[:, 1]
    low, high = np.array([(x.min(), y.min()), (x.max(), y.max())])
    across = mesh[LEFT_EYE[OUTER_CORNER], :2] - mesh[RIGHT_EYE[OUTER_CORNER], :2]
    return Region((low + high) / 2, (high - low).max() * MARGIN, across)


def _leapt(before: Region, after: Region) -> bool:
    change = max(np.hypot(*(after.centre - before.centre)), abs(after.side - before.side))
    return bool(change > MAX_LEAP * before.side)
