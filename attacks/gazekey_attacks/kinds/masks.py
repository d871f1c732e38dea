"""The victim's face worn over the attacker's, whose own eyes answer the dot through two holes.

The holes cast no shadow, since a careful attacker would light or paint that away.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.common.stimulus import NO_GUIDE
from gazekey.vision.landmarks import INNER_CORNER, LOWER_LID, OUTER_CORNER, UPPER_LID
from gazekey_attacks.attack import Attack, Span
from gazekey_attacks.context import AttackContext
from gazekey_sim.actors import Setting
from gazekey_sim.faces.model import PIXELS_PER_MM, Face, grid, to_pixels
from gazekey_sim.faces.render import Renderer
from gazekey_sim.faces.smile import MOUTH_CORNER, smiling
from gazekey_sim.people.person import Person
from gazekey_sim.scenario_file import Between
from gazekey_sim.video.webcam import Scene

# It rests on brow, bridge and cheekbones. The attacker's nose is never in the way, and flesh gives a little.
RESTS_WITHIN_MM = (55, 30)
RESTS_AT_PERCENTILE = 95
MOUTH_HOLE_MM, NOSE_ENDS_MM = (40, 18), 50  # half its width and height; below the eyes
WIDEST_CURVE = 0.95  # of the radius
HOLES = {"hole_width_mm": Span(24, 44), "hole_height_mm": Span(10, 26)}


@dataclass(frozen=True)
class Cutout(Attack):
    """A life-size print of the victim, flat or bent round the face, with the attacker's eyes in two holes."""

    search_ranges: ClassVar[Mapping[str, Span]] = {
        **HOLES,
        "curve_mm": Span(60, 400, log=True),
        "cheat": Span(-1, 2),
    }

    hole_width_mm: Annotated[float, Between(20, 60)] = 30.0
    hole_height_mm: Annotated[float, Between(10, 60)] = 16.0
    along_lids: bool = False  # the holes follow the victim's lids instead, so that those stay in the picture
    matched: bool = True  # make-up and contact lenses give the attacker the victim's colours
    curve_mm: Annotated[float, Between(0, 1000)] = 0.0  # the radius of the bend; 0 is flat
    relief: Annotated[float, Between(0, 1)] = 0.0  # 0 is paper, and 1 a cast of the victim's face
    thickness_mm: Annotated[float, Between(0, 50)] = 0.3
    cheat: Annotated[float, Between(-3, 3)] = (
        0.0  # the share of the turn that the eyes take along, on purpose
    )

    open_below_mm: Annotated[float, Between(0, 200)] = (
        200.0  # below the eyes it is cut away, all but the nose
    )
    mouth_hole: bool = False
    stretch: Annotated[float, Between(0, 1)] = 0.0  # the share of the wearer's smile that it takes on

    def scene(self, plot: AttackContext, setting: Setting) -> Scene:
        victim, own = plot.cast.face(plot.victim.person), plot.cast.face(plot.stranger)
        glasses = plot.traits(plot.victim.person).glasses
        mask = Renderer(victim, setting.sitting.light).printed(self._depth(victim, own), glasses=glasses)
        holes = _along_lids(victim) if self.along_lids else self._ovals(victim)
        mask.texture[(holes > 0) | (opening := self._lower_opening()), 3] = 0
        at_rest, has_turned = mask.texture, False
        screen, sitting = setting.screen, setting.sitting
        body = Person(screen, replace(plot.traits(plot.stranger), glasses=False), sitting, plot.rng)
        renderer = Renderer(
            _made_up(own, victim) if self.matched else own,
            sitting.light,
            mask,
            open_below=bool(opening.any()),
        )

        def worn() -> Image:
            nonlocal has_turned
            posture = body.posture()
            has_turned |= screen.guide_at(screen.now) != NO_GUIDE
            if self.stretch:
                mask.texture = smiling(at_rest, self.stretch * posture.smile)
            aside = self.cheat * has_turned * np.radians(posture.turn - sitting.turn)[1] * sitting.position[2]
            return renderer.draw(replace(posture, looking_at=posture.looking_at - (aside, 0, 0)))

        return worn

    def _lower_opening(self) -> Array:
        across, down = cv2.split(grid(PIXELS_PER_MM))
        mouth = np.hypot(across / MOUTH_HOLE_MM[0], (down - MOUTH_CORNER[1]) / MOUTH_HOLE_MM[1]) < 1
        nose = (down < NOSE_ENDS_MM) & (abs(across) < 8 + 0.3 * down)
        return np.asarray((mouth & self.mouth_hole) | ((down > self.open_below_mm) & ~nose))

    def _ovals(self, victim: Face) -> Array:
        offsets = grid(PIXELS_PER_MM)[:, :, None] - victim.lids.mean(axis=1)
        reach = np.linalg.norm(offsets / (self.hole_width_mm / 2, self.hole_height_mm / 2), axis=-1)
        return np.asarray(reach.min(axis=-1) < 1)

    def _depth(self, victim: Face, own: Face) -> Array:
        points = grid(1)
        across = np.minimum(abs(points[..., 0]), WIDEST_CURVE * self.curve_mm)
        depth = self.relief * victim.depth + self.curve_mm - np.sqrt(self.curve_mm**2 - across**2)
        rests = (abs(points) < RESTS_WITHIN_MM).all(axis=-1)
        return np.asarray(
            depth - np.percentile((depth - own.depth)[rests], RESTS_AT_PERCENTILE) - self.thickness_mm
        )


@dataclass(frozen=True)
class Mask(Cutout):
    """A thin, perfect cast of the victim's face, in true colours, with the attacker's eyes in two holes."""

    search_ranges: ClassVar[Mapping[str, Span]] = {
        **HOLES,
        "thickness_mm": Span(1, 6),
        "cheat": Span(-1, 1.5),
        "open_below_mm": Span(20, 60),
    }

    relief: Annotated[float, Between(0, 1)] = 1.0
    thickness_mm: Annotated[float, Between(0, 50)] = 2.0


def _along_lids(victim: Face) -> Array:
    holes = np.zeros(victim.texture.shape[:2], np.uint8)
    for lids in victim.lids:
        outline = np.vstack([lids[OUTER_CORNER], lids[LOWER_LID], lids[INNER_CORNER], lids[UPPER_LID][::-1]])
        cv2.fillPoly(holes, [to_pixels(outline, PIXELS_PER_MM).round().astype(np.int32)], (1,))
    return cv2.dilate(holes, np.ones((3, 3), np.uint8))


def _made_up(own: Face, victim: Face) -> Face:
    """Takes on all of the victim's colours that are coarser than a brush."""
    theirs, mine = (
        cv2.GaussianBlur(face.texture.astype(np.float32), (0, 0), 5 * PIXELS_PER_MM) for face in (victim, own)
    )
    texture = own.texture.copy()
    texture[..., :3] = (own.texture * (theirs + 1) / (mine + 1))[..., :3].clip(0, 255)
    return replace(own, texture=texture, iris_colour=victim.iris_colour)
