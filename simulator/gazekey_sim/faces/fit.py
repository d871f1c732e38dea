"""Fits the face model: `python -m gazekey_sim.faces.fit MANIFEST`, on the London portraits."""

from pathlib import Path

import click
import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey.common.output import existing_file
from gazekey.common.sample import Need
from gazekey.models.catalogue import default_folder
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey_eval.readers.manifest import read_manifest
from gazekey_sim.faces.model import EXTENT, MODEL_FILE, FaceModel
from gazekey_sim.faces.portrait import flatten, measure
from gazekey_sim.faces.roster import pick_roster

COMPONENTS = 36
TEXTURE_STEP = 0.25  # grey levels, for one standard deviation


def _on_mean_shape(portrait: Image, pixels: Array, mean_shape: Array) -> Array:
    fine = flatten(portrait, pixels, mean_shape)
    return cv2.resize(fine, tuple(EXTENT), interpolation=cv2.INTER_AREA).astype(np.float32)


def _components(samples: Array) -> Array:
    """The leading principal components, each one standard deviation long."""
    centred = (samples - samples.mean(axis=0)).reshape(len(samples), -1)
    _, lengths, directions = np.linalg.svd(centred, full_matrices=False)
    scaled = directions[:COMPONENTS] * lengths[:COMPONENTS, None] / np.sqrt(len(samples))
    return np.asarray(scaled.reshape(COMPONENTS, *samples.shape[1:]), np.float32)


def _embedding(networks: Networks, image: Image) -> Array:
    embedding = Observer(networks).observe(image, 0, Need.FACE).embedding
    assert embedding is not None
    return embedding


@click.command()
@click.argument("manifest", type=existing_file)
def fit(manifest: Path) -> None:
    """Fit on the `neutral` portraits, and keep the roster away from all of MANIFEST's."""
    networks = Networks(default_folder())
    pictures = [(entry.visit, np.asarray(cv2.imread(str(entry.file)))) for entry in read_manifest(manifest)]
    portraits = [picture for visit, picture in pictures if visit == "neutral"]
    shapes, pixels = map(np.array, zip(*(measure(networks, each) for each in portraits), strict=True))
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
    real = [_embedding(networks, picture) for _, picture in pictures]
    arrays["roster"] = pick_roster(networks, FaceModel(arrays), np.array(real))
    np.savez_compressed(MODEL_FILE, allow_pickle=False, **arrays)


if __name__ == "__main__":
    fit()
