"""A shape-and-texture model of faces, with a roster of people who do not exist.

Head coordinates are millimetres from between the eyes: x to the right of the picture, y down,
z away from the camera. A shape is the mesh, then the two iris centres.
"""

import functools
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from scipy.interpolate import LinearNDInterpolator

from gazekey.common.arrays import Array, Image
from gazekey.vision.landmarks import EYES, MESH_POINTS, OUTLINE

MODEL_FILE = Path(__file__).with_name("model.npz")
CORNER = np.array([-104.0, -124.0])
EXTENT = np.array([208, 264])
PIXELS_PER_MM = 2
EYEBALL_DEPTH_MM = 9.5
SHARED_COMPONENTS = 4  # skin tone, hair and build, which hold for the whole face
REGIONAL_SPREAD = 1.2  # wider than the portraits, since the fitted components hold only part of their variety
# The mesh smooths a real face's shape away, and with it much of what tells people apart.
DETAIL_MM = 1.7  # how far each feature strays from the fitted shape
DETAIL_REACH_MM = 8.0  # points this close stray together
DETAIL_REGION = (35, 72, 90)  # as in REGIONS; the outline stays smooth

# Brows and eyes, nose, mouth: centre y, half-width and half-height. What is left is a fourth region.
REGIONS = ((-8, 62, 24), (32, 26, 22), (75, 48, 30))
IRIS_COLOURS = np.array([(28, 34, 48), (38, 58, 88), (62, 92, 98), (128, 112, 92)])  # dark to blue, BGR


@dataclass(frozen=True)
class Face:
    texture: Image  # BGRA, PIXELS_PER_MM
    depth: Array  # one pixel a millimetre
    lids: Array  # 2 eyes x 16 points x 2
    pupils: Array  # 2 eyes x 2, when looking straight ahead
    iris_colour: Array
    eyeball_depth_mm: float  # from the lids to the centre of rotation
    left_eye: Literal["usable", "glass", "shut"] = "usable"
    glare: float | None = None  # of their glasses, in place of the coating's own

    @classmethod
    def of(cls, shape: Array, colours: Array, iris_colour: Array, eyeball_depth_mm: float) -> "Face":
        depth = _spread_over(shape, with_surround(shape)[:, 2])
        return cls(
            texture=np.dstack([colours.clip(0, 255), _silhouette(shape)]).astype(np.uint8),
            depth=cv2.GaussianBlur(depth.astype(np.float32), (0, 0), 2.5),
            lids=shape[np.array(EYES), :2],
            pupils=shape[MESH_POINTS:, :2],
            iris_colour=iris_colour,
            eyeball_depth_mm=eyeball_depth_mm,
        )


def grid(pixels_per_mm: float) -> Array:
    """The head coordinates of each pixel's centre."""
    x, y = (
        (np.arange(round(size * pixels_per_mm)) + 0.5) / pixels_per_mm + start
        for size, start in zip(EXTENT, CORNER, strict=True)
    )
    return np.stack(np.meshgrid(x, y), axis=-1).astype(np.float32)


def to_pixels(points: Array, pixels_per_mm: float) -> Array:
    return np.asarray((points - CORNER) * pixels_per_mm - 0.5, np.float32)


def with_surround(shape: Array) -> Array:
    """The mesh, and rings around it that carry hair and ears along and curve away behind."""
    outline = shape[OUTLINE]
    centre = outline.mean(axis=0)
    rings = [centre + (outline - centre) * (wider, wider, 0.5) + (0, 0, deeper) for wider, deeper in
             ((1.25, 28), (2.6, 60))]  # fmt: skip
    return np.concatenate([shape[:MESH_POINTS], *rings])


def _bump(points: Array, middle: float, wide: float, high: float) -> Array:
    reach = (points[..., 0] / wide) ** 2 + ((points[..., 1] - middle) / high) ** 2
    return np.asarray(np.exp(-(reach**2)))


def _region_weights(points: Array) -> Array:
    bumps = [_bump(points, *region) for region in REGIONS]
    weights = np.stack([*bumps, np.full_like(bumps[0], 0.08)])[..., None]
    return np.asarray(weights / np.linalg.norm(weights, axis=0))  # keeps the variance


def _detail(points: Array, rng: np.random.Generator) -> Array:
    """A smooth random shift of each point, the same on both sides of the face."""
    field = cv2.GaussianBlur(rng.standard_normal((*EXTENT[::-1], 2), np.float32), (0, 0), DETAIL_REACH_MM)
    field = field + field[:, ::-1] * np.array([-1, 1], np.float32)
    shifts = cv2.remap(field / field.std(), to_pixels(points[None, :, :2], 1), None, cv2.INTER_LINEAR)[0]
    return np.asarray(DETAIL_MM * shifts * _bump(points, *DETAIL_REGION)[:, None])


def _blend(mean: Array, components: Array, coefficients: Array, weights: Array) -> Array:
    """Each region takes its own coefficients, so a face is more than a mix of whole portraits."""
    shared = np.tensordot(coefficients[0, :SHARED_COMPONENTS], components[:SHARED_COMPONENTS], 1)
    regional = np.tensordot(coefficients[:, SHARED_COMPONENTS:], components[SHARED_COMPONENTS:], 1)
    return np.asarray(mean + shared + (regional * weights).sum(axis=0))


class FaceModel:
    """Coefficients are 2 (shape, texture) x regions x components, in standard deviations."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self._mean_shape, self._shapes = arrays["mean_shape"], arrays["shapes"]
        self._mean_texture = arrays["mean_texture"].astype(np.float32)
        self._textures = arrays["textures"] * arrays["texture_steps"][:, None, None, None]
        self._shape_weights, self._texture_weights = map(_region_weights, (self._mean_shape, grid(1)))
        self.roster = arrays["roster"]

    def invent(self, rng: np.random.Generator) -> Array:
        coefficients = rng.normal(size=(2, len(REGIONS) + 1, len(self._shapes))).clip(-2.3, 2.3)
        coefficients[..., SHARED_COMPONENTS:] *= REGIONAL_SPREAD
        return coefficients.astype(np.float16)

    def face(self, coefficients: Array) -> Face:
        of_shape, of_texture = coefficients.astype(np.float32)
        shape = _blend(self._mean_shape, self._shapes, of_shape, self._shape_weights)
        shape[:, :2] += _detail(self._mean_shape, np.random.default_rng(zlib.crc32(coefficients.tobytes())))
        colours = _blend(self._mean_texture, self._textures, of_texture, self._texture_weights)
        on_mean_head = _spread_over(shape, with_surround(self._mean_shape)[:, :2])
        source = cv2.resize(to_pixels(on_mean_head, 1), tuple(EXTENT * PIXELS_PER_MM))
        texture = cv2.remap(colours, source, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        eyeball_depth_mm = float(EYEBALL_DEPTH_MM + 1.5 * of_shape[-1, 0])
        return Face.of(shape, texture, _iris_colour(colours, of_texture), eyeball_depth_mm)


def _spread_over(shape: Array, values: Array) -> Array:
    """From values at the points of a shape and its surround to values at each millimetre."""
    return np.asarray(LinearNDInterpolator(with_surround(shape)[:, :2], values, 0)(grid(1)))


def _silhouette(shape: Array) -> Array:
    outline = shape[OUTLINE, :2]
    centre = outline.mean(axis=0)
    offsets = outline - centre
    hair = np.clip(0.5 - offsets[:, 1:] / 130, 0, None) ** 2  # none at the chin
    edge = to_pixels(centre + offsets * (1 + hair * (0.22, 0.38)), PIXELS_PER_MM)
    mask = np.zeros(tuple(EXTENT[::-1] * PIXELS_PER_MM), np.uint8)
    cv2.fillPoly(mask, [edge.round().astype(np.int32)], (255,))
    mask[:6] = mask[-6:] = mask[:, :6] = mask[:, -6:] = 0
    return cv2.GaussianBlur(mask, (0, 0), 1.5)


def skin_colour(texture: Array, pixels_per_mm: float = PIXELS_PER_MM) -> Array:
    column, row = to_pixels(np.array([38, 32]), pixels_per_mm).astype(int)  # a cheek
    return np.asarray(texture[row - 4 : row + 4, column - 4 : column + 4, :3].mean(axis=(0, 1)))


def _iris_colour(colours: Array, of_texture: Array) -> Array:
    """Light eyes go with light skin. Outer regions leave their first coefficient free to choose."""
    lightest = np.clip((skin_colour(colours, 1).mean() - 115) / 15, 0.5, len(IRIS_COLOURS) - 1)
    position = np.clip(0.5 + of_texture[-1, 0] / 3, 0, 1) * lightest
    return np.array([np.interp(position, range(len(IRIS_COLOURS)), channel) for channel in IRIS_COLOURS.T])


@functools.cache
def shipped_model() -> FaceModel:
    with np.load(MODEL_FILE) as arrays:
        return FaceModel(dict(arrays))


def roster_face(number: int) -> Face:
    model = shipped_model()
    return model.face(model.roster[number % len(model.roster)])
