"""Glasses: rims and lenses that stand off the face, bend what lies behind, and mirror the screen."""

import math
import zlib
from dataclasses import dataclass

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey_sim.faces.blending import blend, plain
from gazekey_sim.faces.model import PIXELS_PER_MM, Face, grid, to_pixels
from gazekey_sim.faces.relief import Placement
from gazekey_sim.video.room_light import GAMMA, Glow

# Millimetres. A pair of numbers is the least and the most. All are assumed, from opticians' usual ranges.
BAND = (-28, 40), (-76, 76)  # the rows and columns of the face that glasses may hide
LENS_HALF = (23, 28), (14, 21)  # across, then down
RIM = 0.8, 2.2
BEFORE_EYE = 11.0, 16.0
LENS_CENTRE_BELOW = 2.0  # the pupil
EYEBALL_RADIUS = 13.0
GLARE_EDGE = 2.0
SQUARENESS = 2.0, 5.0
RIM_COLOURS = ((35, 32, 30), (35, 32, 30), (30, 50, 85), (150, 150, 150), (90, 150, 185))

DIOPTRES = -2.5, 2.5  # mean and spread: most who wear glasses at a screen are short-sighted
STRONGEST_DIOPTRES = -9.0, 5.0
CYLINDER_DIOPTRES = 0.75  # mean, and mostly in the vertical
GLASS_INDEX = 1.55
TILT_DEG = 2.0, 10.0  # the lenses face down by this much
WRAP_DEG = 0.0, 5.0  # and outward
SCREEN_SHAPE = np.array([4 / 3, 3 / 4])  # the sides of a 16:9 screen of area 1
# A coating's share of wearers, the BGR colour of what it mirrors, and how much that hides.
COATINGS = (
    (0.5, (150, 215, 150), (0.05, 0.25)),  # against reflection
    (0.3, (255, 240, 225), (0.15, 0.45)),  # none
    (0.2, (250, 110, 95), (0.35, 0.7)),  # against blue light
)


@dataclass(frozen=True)
class Lenses:
    dioptres: Array  # across and down. Below zero they shrink the eye.
    before_eye_mm: float
    tilt_deg: float
    wrap_deg: float
    glare_colour: Array
    glare: float  # 1 hides the eye

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Lenses":
        sphere = np.clip(rng.normal(*DIOPTRES), *STRONGEST_DIOPTRES)
        _, colour, glare = COATINGS[rng.choice(len(COATINGS), p=[share for share, *_ in COATINGS])]
        dioptres = np.array([sphere, sphere - rng.exponential(CYLINDER_DIOPTRES)])
        before_eye, tilt, wrap = (rng.uniform(*each) for each in (BEFORE_EYE, TILT_DEG, WRAP_DEG))
        return cls(dioptres, before_eye, tilt, wrap, np.array(colour), rng.uniform(*glare))

    @property
    def front_radius_mm(self) -> float:
        """By Vogel's rule. A lens that shrinks more is flatter, so its glare is wider."""
        power = float(self.dioptres.mean())
        return 1000 * (GLASS_INDEX - 1) / max(6 + (power if power > 0 else power / 2), 2)

    def aim(self, way: Array) -> Array:
        """Where an eye must point to see what lies that way. Behind a lens that shrinks, it turns less."""
        to_pivot_metres = (self.before_eye_mm + EYEBALL_RADIUS) / 1000
        return np.asarray(way / np.append(1 - self.dioptres * to_pivot_metres, 1))


class Glasses:
    """Each face has its own pair."""

    def __init__(self, face: Face, lenses: Lenses | None = None) -> None:
        taste = np.random.default_rng(
            zlib.crc32(face.pupils.round(3).tobytes() + face.lids.round(1).tobytes())
        )
        wide, high, rim, power = (taste.uniform(*each) for each in (*LENS_HALF, RIM, SQUARENESS))
        rim_colour = taste.choice(RIM_COLOURS)
        self.lenses = lenses or Lenses.draw(taste)
        self._glare = self.lenses.glare if face.glare is None else face.glare

        (left, top), (right, bottom) = to_pixels(np.transpose(BAND[::-1]), PIXELS_PER_MM).astype(int)
        self._band = np.s_[top:bottom, left:right]
        self._x, self._y = cv2.split(grid(PIXELS_PER_MM)[self._band])
        self._z = cv2.resize(face.depth, None, fx=PIXELS_PER_MM, fy=PIXELS_PER_MM)[self._band].copy()
        eye_depths = cv2.remap(face.depth, to_pixels(face.pupils[None], 1), None, cv2.INTER_LINEAR)
        self._plane = float(eye_depths.mean()) - self.lenses.before_eye_mm
        self._half_spacing = float(np.abs(face.pupils[:, 0]).mean())
        self._height = float(face.pupils[:, 1].mean()) + LENS_CENTRE_BELOW

        x, y = np.abs(self._x) - self._half_spacing, self._y - self._height
        outside = ((abs(x / wide) ** power + abs(y / high) ** power) ** (1 / power) - 1) * high
        bridge = np.where(outside > 0, np.abs(y + 7), np.inf)  # and the arms
        self._rim = cv2.convertScaleAbs(np.clip(rim - np.minimum(np.abs(outside), bridge), 0, 1), alpha=255)
        self._lens = (outside < 0).astype(np.float32)
        self._rim_colour = np.full((*x.shape, 4), (*rim_colour, 255), np.uint8)

    def put_on(self, texture: Image, placement: Placement, slip_mm: float, glow: Glow | None = None) -> Image:
        """As the camera sees them, `slip_mm` down the nose. Without `glow` they mirror nothing."""
        x, y, z = placement.camera.tolist()
        slopes = (self._x - x) / (self._z - z), (self._y - y) / (self._z - z)
        gap = np.maximum(self._z - self._plane, 0)
        # Where the ray to each point of the face passes the glasses.
        across, down = self._x - gap * slopes[0], self._y - gap * slopes[1] - slip_mm
        at = (across - self._x[0, 0]) * PIXELS_PER_MM, (down - self._y[0, 0]) * PIXELS_PER_MM
        lens, rim = (cv2.remap(each, *at, cv2.INTER_LINEAR) for each in (self._lens, self._rim))
        side = np.sign(across)
        off_centre = across - side * self._half_spacing, down - self._height

        # Prentice's rule: a lens bends a ray by its power, times the distance from its centre.
        columns, rows = (
            (place - lens * gap * (power / 1000) * off - float(place[0, 0])) * PIXELS_PER_MM
            for place, power, off in zip(
                (self._x, self._y), self.lenses.dioptres.tolist(), off_centre, strict=True
            )
        )
        band = cv2.remap(
            texture[self._band], columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        if glow and glow.area_mm2:
            glare = self._glare * lens * self._mirrored(placement, glow, side, off_centre)
            # A dark screen is taken to glare like a white one, which stands in for windows and lamps.
            colour = self.lenses.glare_colour * (glow.colour ** (1 / GAMMA) if glow.colour.any() else 1)
            band = blend(plain(np.append(colour, 255), band), band, cv2.convertScaleAbs(glare, alpha=255))
        band = blend(self._rim_colour, band, rim)
        worn = texture.copy()
        band[..., 3] = texture[self._band][..., 3]
        worn[self._band] = band
        return worn

    def _mirrored(
        self, placement: Placement, glow: Glow, side: Array, off_centre: tuple[Array, Array]
    ) -> Array:
        """1 where the lens, as a convex mirror, faces half-way between the camera and the screen."""
        camera, screen = placement.camera, (glow.centre - placement.origin) @ placement.rotation
        halfway = ((camera[:2] / -camera[2] + screen[:2] / -screen[2]) / 2).tolist()
        half_size = (SCREEN_SHAPE * math.sqrt(glow.area_mm2) / 4 / np.linalg.norm(screen)).tolist()
        outward = math.radians(self.lenses.wrap_deg) + self._half_spacing / -float(camera[2])
        facing = side * outward, math.radians(self.lenses.tilt_deg)
        radius = self.lenses.front_radius_mm
        across, down = (
            np.abs(off_centre[axis] + radius * (facing[axis] - halfway[axis])) - radius * half_size[axis]
            for axis in (0, 1)
        )
        return np.asarray(np.clip(0.5 - np.maximum(across, down) / GLARE_EDGE, 0, 1))
