"""Lids and iris of each eye."""

from dataclasses import dataclass

import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.models.networks import Networks
from gazekey.vision.crop import Region, apply, as_input, warp
from gazekey.vision.glare import Glare
from gazekey.vision.landmarks import INNER_CORNER, LEFT_EYE, LOWER_LID, OUTER_CORNER, RIGHT_EYE, UPPER_LID

EYE_PIXELS = 64
MARGIN = 2.3  # the iris model expects a cut-out of this many eye widths
NO_GLARE = Glare(), Glare()


@dataclass(frozen=True)
class Eye:
    """In frame pixels."""

    lids: Array  # 16 points, ordered as in `landmarks`
    iris: Array  # its centre

    @property
    def lids_middle(self) -> Array:
        return np.asarray((self.lids[LOWER_LID][3] + self.lids[UPPER_LID][3]) / 2)

    @property
    def openness(self) -> float:
        """Height over width: about 0.3 when open."""
        gap = self.lids[UPPER_LID][2:5].mean(axis=0) - self.lids[LOWER_LID][2:5].mean(axis=0)
        return float(np.hypot(*gap) / np.hypot(*(self.lids[OUTER_CORNER] - self.lids[INNER_CORNER])))


def find_eyes(
    networks: Networks, image: Image, mesh: Array, glare: tuple[Glare, Glare] = NO_GLARE
) -> tuple[Eye, Eye]:
    """The right eye, then the left."""
    right = _find(networks, image, mesh[RIGHT_EYE], glare[0], mirrored=False)
    return right, _find(networks, image, mesh[LEFT_EYE], glare[1], mirrored=True)


def _find(networks: Networks, image: Image, rough: Array, glare: Glare, *, mirrored: bool) -> Eye:
    outer, inner = rough[OUTER_CORNER, :2], rough[INNER_CORNER, :2]
    across = outer - inner if mirrored else inner - outer
    region = Region((outer + inner) / 2, np.hypot(*across) * MARGIN, across, mirrored)
    to_frame = region.to_frame(EYE_PIXELS)
    contour, iris = networks.iris(as_input(glare.see_through(warp(image, to_frame, EYE_PIXELS))))
    return Eye(apply(to_frame, contour.reshape(-1, 3)[:16]), apply(to_frame, iris.reshape(5, 3)).mean(axis=0))
