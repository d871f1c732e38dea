"""Where a face may be, in a frame of any size that may hang any way up."""

from collections.abc import Iterator

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.models.networks import Networks
from gazekey.vision.crop import Region, apply, as_input

DETECTOR_PIXELS = 128
MARGIN = 1.5  # the mesh model expects the face to fill two thirds of its input
# The detector sees faces down to an eighth of its picture. In a smaller tile those are too small to use.
SMALLEST_TILE_PIXELS = 450
MOST_HALVINGS = 2  # so a frame without a face costs a bounded time

ANCHORS = np.array(
    [
        ((column + 0.5) / cells, (row + 0.5) / cells)
        for cells, per_cell in ((16, 2), (8, 6))
        for row in range(cells)
        for column in range(cells)
        for _ in range(per_cell)
    ]
)


def detect(networks: Networks, image: Image) -> Region | None:
    """The largest face, since its owner sits nearest. It may be a false alarm, or the wrong way up."""
    side = max(image.shape[:2])
    halvings = [each for each in range(1, MOST_HALVINGS + 1) if side >> each >= SMALLEST_TILE_PIXELS]
    for tile_side in (side >> each for each in (0, *halvings)):
        found = [region for tile in _tiles(image, tile_side) if (region := _largest(networks, *tile))]
        if found:
            return max(found, key=lambda region: region.side)
    return None


def _tiles(image: Image, side: int) -> Iterator[tuple[Image, Array]]:
    """Squares that overlap by a third or more, each with the matrix from its unit square to the frame."""
    tops, lefts = (
        np.linspace(0, spare, 1 + int(np.ceil(1.5 * spare / side)), dtype=int)
        for spare in np.maximum(np.array(image.shape[:2]) - side, 0)
    )
    for top in tops:
        for left in lefts:
            part = image[top : top + side, left : left + side]
            square = cv2.copyMakeBorder(
                part, 0, side - part.shape[0], 0, side - part.shape[1], cv2.BORDER_CONSTANT
            )
            small = cv2.resize(square, (DETECTOR_PIXELS, DETECTOR_PIXELS), interpolation=cv2.INTER_AREA)
            yield small, np.array([[side, 0, left], [0, side, top]], float)


def _largest(networks: Networks, tile: Image, to_frame: Array) -> Region | None:
    boxes, logits = networks.detector(as_input(tile) * 2 - 1)
    # Each box is a centre, a size and six key points, the eyes first.
    boxes = boxes.reshape(-1, 8, 2).astype(float) / DETECTOR_PIXELS
    sizes = np.where(logits > 0, boxes[:, 1].max(axis=1), 0)
    if sizes.max() <= 0:
        return None
    best = np.where(sizes > 0.8 * sizes.max(), logits, -np.inf).argmax()
    centre, _, right_eye, left_eye = boxes[best, :4]
    (centre,) = apply(to_frame, (centre + ANCHORS[best])[None])
    return Region(centre, sizes[best] * to_frame[0, 0] * MARGIN, left_eye - right_eye)
