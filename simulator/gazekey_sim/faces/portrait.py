"""A face from a photo of somebody who faces the camera with open eyes."""

from pathlib import Path

import cv2
import numpy as np
from scipy.interpolate import LinearNDInterpolator

from gazekey.common.arrays import Array, Image
from gazekey.common.errors import BadInputError
from gazekey.models.networks import Networks
from gazekey.vision.crop import shrink
from gazekey.vision.eyes import find_eyes
from gazekey.vision.head import Head
from gazekey.vision.landmarks import EYES
from gazekey.vision.mesh import find_mesh
from gazekey_eval.readers.video import read_frames
from gazekey_sim.faces.model import EYEBALL_DEPTH_MM, PIXELS_PER_MM, Face, grid, to_pixels, with_surround

EYE_SPACING_MM = 63
MOST_TURN_DEG = 20
IRIS_SAMPLES_MM = np.array([(-3.5, 1), (3.5, 1), (-2.5, 3), (2.5, 3), (0, 3.5)])  # clear of pupil and lid


def portrait_face(networks: Networks, file: Path) -> Face:
    portrait = shrink(next(read_frames(file))[1])
    try:
        shape, pixels = measure(networks, portrait)
    except BadInputError as error:
        raise BadInputError(f"{file} cannot serve as a portrait: {error}") from error
    colours = flatten(portrait, pixels, shape)
    columns, rows = to_pixels(shape[-2:, None, :2] + IRIS_SAMPLES_MM, PIXELS_PER_MM).astype(int).T
    return Face.of(shape, colours, np.median(colours[rows, columns], axis=(0, 1)), EYEBALL_DEPTH_MM)


def measure(networks: Networks, portrait: Image) -> tuple[Array, Array]:
    """The shape in head coordinates, and the same points in the portrait's pixels."""
    if (fit := find_mesh(networks, portrait)) is None:
        raise BadInputError("it shows no face.")
    mesh = fit.mesh
    if np.abs(Head.of(mesh).turn).max() > MOST_TURN_DEG:
        raise BadInputError("the head is turned away.")
    pupils = []
    for points, eye in zip(EYES, find_eyes(networks, portrait, mesh), strict=True):
        mesh[points, :2] = eye.lids
        pupils.append((*eye.iris, mesh[points, 2].mean()))
    pixels = np.vstack([mesh, pupils])
    x, y, _ = across = pixels[-1] - pixels[-2]
    level = np.array([[x, y, 0], [-y, x, 0], [0, 0, np.hypot(x, y)]]) / np.hypot(x, y)
    shape = (pixels - pixels[-2:].mean(axis=0)) @ level.T * EYE_SPACING_MM / np.linalg.norm(across)
    return shape, pixels


def flatten(portrait: Image, pixels: Array, shape: Array) -> Array:
    """The portrait as a texture for `shape`."""
    to_portrait = LinearNDInterpolator(with_surround(shape)[:, :2], with_surround(pixels)[:, :2], 0)
    x, y = (to_portrait(grid(PIXELS_PER_MM)) - 0.5).astype(np.float32).transpose(2, 0, 1)
    return cv2.remap(portrait, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
