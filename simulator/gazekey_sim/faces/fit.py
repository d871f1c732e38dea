"""Fits the face model: `python -m gazekey_sim.faces.fit MANIFEST`, on the London portraits."""

from pathlib import Path

import click
import cv2
import numpy as np
from scipy.interpolate import LinearNDInterpolator
from tqdm import tqdm

from gazekey.arrays import Array, Image
from gazekey.cli.output import existing_file
from gazekey.models.catalogue import default_folder
from gazekey.models.networks import Networks
from gazekey.recordings.manifest import read_manifest
from gazekey.vision.crop import shrink
from gazekey.vision.embedding import embed
from gazekey.vision.eyes import find_eyes
from gazekey.vision.landmarks import EYES
from gazekey.vision.track import FaceTracker
from gazekey_sim.faces.model import MODEL_FILE, FaceModel, grid, with_surround
from gazekey_sim.faces.render import Posture, Renderer
from gazekey_sim.light import Light

COMPONENTS = 36
ROSTER_SIZE = 500
MIN_DISTANCE = 0.5  # from every real face and every other invented one; the engine accepts at 0.45
EYE_SPACING_MM = 63
TEXTURE_STEP = 0.25  # grey levels, for one standard deviation


def _measure(networks: Networks, portrait: Image) -> tuple[Array, Array]:
    """The shape in head coordinates, and the same points in the portrait's pixels."""
    mesh = FaceTracker(networks).follow(portrait, 0)
    assert mesh is not None
    pupils = []
    for points, eye in zip(EYES, find_eyes(networks, portrait, mesh), strict=True):
        mesh[points, :2] = eye.lids
        pupils.append((*eye.iris, mesh[points, 2].mean()))
    pixels = np.vstack([mesh, pupils])
    x, y, _ = across = pixels[-1] - pixels[-2]
    level = np.array([[x, y, 0], [-y, x, 0], [0, 0, np.hypot(x, y)]]) / np.hypot(x, y)
    shape = (pixels - pixels[-2:].mean(axis=0)) @ level.T * EYE_SPACING_MM / np.linalg.norm(across)
    return shape, pixels


def _on_mean_shape(portrait: Image, pixels: Array, mean_shape: Array) -> Array:
    source = LinearNDInterpolator(with_surround(mean_shape)[:, :2], with_surround(pixels)[:, :2], 0)(grid(2))
    x, y = (source - 0.5).astype(np.float32).transpose(2, 0, 1)
    fine = cv2.remap(portrait, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(fine, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.float32)


def _components(samples: Array) -> Array:
    """The leading principal components, each one standard deviation long."""
    centred = (samples - samples.mean(axis=0)).reshape(len(samples), -1)
    _, lengths, directions = np.linalg.svd(centred, full_matrices=False)
    scaled = directions[:COMPONENTS] * lengths[:COMPONENTS, None] / np.sqrt(len(samples))
    return np.asarray(scaled.reshape(COMPONENTS, *samples.shape[1:]), np.float32)


def _embedding(networks: Networks, image: Image) -> Array:
    mesh = FaceTracker(networks).follow(image, 0)
    assert mesh is not None
    return embed(networks, image, mesh)


def _invent_roster(networks: Networks, model: FaceModel, real: list[Array]) -> Array:
    rng = np.random.default_rng(0)
    upright = Posture(position=np.array([0, 0, 500.0]), turn=np.zeros(3), looking_at=np.zeros(3))
    taken, roster = list(real), list[Array]()
    with tqdm(total=ROSTER_SIZE, desc="Inventing faces") as progress:
        while len(roster) < ROSTER_SIZE:
            coefficients = model.invent(rng)
            embedding = _embedding(networks, Renderer(model.face(coefficients), Light()).draw(upright))
            if np.linalg.norm(np.array(taken) - embedding, axis=1).min() >= MIN_DISTANCE:
                taken.append(embedding)
                roster.append(coefficients)
                progress.update()
    return np.array(roster)


@click.command()
@click.argument("manifest", type=existing_file)
def fit(manifest: Path) -> None:
    """Fit on the `neutral` portraits, and keep the roster away from all of MANIFEST's."""
    networks = Networks(default_folder())
    pictures = [(entry.visit, np.asarray(cv2.imread(str(entry.file)))) for entry in read_manifest(manifest)]
    portraits = [picture for visit, picture in pictures if visit == "neutral"]
    shapes, pixels = map(np.array, zip(*(_measure(networks, each) for each in portraits), strict=True))
    mean_shape = shapes.mean(axis=0)
    textures = np.array([_on_mean_shape(*pair, mean_shape) for pair in zip(portraits, pixels, strict=True)])
    components = _components(textures)
    steps = np.maximum(np.abs(components).max(axis=(1, 2, 3)) / 127, TEXTURE_STEP)
    arrays = {
        "mean_shape": mean_shape.astype(np.float32),
        "shapes": _components(shapes),
        "mean_texture": textures.mean(axis=0).round().astype(np.uint8),
        "textures": (components / steps[:, None, None, None]).round().astype(np.int8),
        "texture_steps": steps,
        "roster": np.empty(0),
    }
    real = [_embedding(networks, shrink(picture)) for _, picture in pictures]
    arrays["roster"] = _invent_roster(networks, FaceModel(arrays), real)
    np.savez_compressed(MODEL_FILE, allow_pickle=False, **arrays)


if __name__ == "__main__":
    fit()
