"""The population model: the saccade network, and how people's shapes and traits are spread."""

import functools
import hashlib
import io
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.continuous.embedder import Embedder
from gazekey.continuous.noise import noise_shifts
from gazekey.continuous.observation import unit
from gazekey.continuous.traits import Trait

SHIPPED = Path(__file__).with_name("population.npz")
FORMAT = 1
BAND_FLOORS_HZ = (0.0, 90.0, 180.0)
# Made-up saccades show only a part of what noise does. The rest goes with it, and costs this much score.
SHARED_NOISE_COST = 4.0


class Band(NamedTuple):
    """Shapes at one range of sampling rates. A cohort is all people of one data set."""

    centre: Array
    whitening: Array  # shrinks the directions in which one person varies
    cohort_means: Array
    cohort_covariances: Array

    def whiten(self, shapes: Array) -> Array:
        return unit((shapes - self.centre) @ self.whitening)

    def likeness(self, enrolled: Array, probed: Array) -> Array:
        """Profiles x windows: by how many standard deviations they are more alike than strangers are.

        Strangers are the cohort that a profile most resembles, so that sharing a tracker is no evidence.
        """
        enrolled, probed = self.whiten(enrolled), self.whiten(probed)
        return self._above_strangers(enrolled, probed, self._likeliest_cohort(enrolled))

    def likeness_in_noise(self, enrolled: Array, probed: Array, shifts: Array) -> Array:
        """The same, but blind to the `shifts` that noise gives every shape. It loses some identity too."""
        enrolled, probed = self.whiten(enrolled), self.whiten(probed)
        cohort, axes = self._likeliest_cohort(enrolled), np.linalg.qr((shifts @ self.whitening).T).Q
        usual = (self.cohort_means[cohort] @ axes)[:, None]
        shared = ((enrolled[:, None] @ axes - usual) * (probed @ axes - usual)).sum(axis=2).clip(0)
        enrolled, probed = (unit(each - each @ axes @ axes.T) for each in (enrolled, probed))
        return np.asarray(self._above_strangers(enrolled, probed, cohort) - SHARED_NOISE_COST * shared)

    def _above_strangers(self, enrolled: Array, probed: Array, cohort: Array) -> Array:
        cosine = enrolled @ probed.T
        both_ways = self._standardised(cosine, enrolled) + self._standardised(cosine.T, probed).swapaxes(1, 2)
        return np.asarray(both_ways[cohort, np.arange(len(enrolled))] / 2)

    def _standardised(self, cosine: Array, shapes: Array) -> Array:
        """For each cohort, against the cosines that its members would have with these shapes."""
        mean = self.cohort_means @ shapes.T
        variance = (shapes @ self.cohort_covariances * shapes).sum(axis=2)
        return np.asarray((cosine - mean[..., None]) / np.sqrt(np.maximum(variance, 1e-12))[..., None])

    def _likeliest_cohort(self, shapes: Array) -> Array:
        offsets = shapes.T - self.cohort_means[..., None]
        distances = (offsets * np.linalg.solve(self.cohort_covariances, offsets)).sum(axis=1)
        return np.asarray((distances + np.linalg.slogdet(self.cohort_covariances)[1][:, None]).argmin(axis=0))


@dataclass(frozen=True)
class Population:
    embedder: Embedder
    bands: list[Band]
    trait_spreads: Array
    digest: Array  # of the file; a profile means nothing under another model

    @functools.cached_property
    def _noise_shifts(self) -> Array:
        return noise_shifts(self.embedder)

    def likeness(self, band: int, enrolled: Array, probed: Array, noisiness: Array) -> Array:
        """Profiles x windows. Each profile's `noisiness`, 0 to 1, says how far to allow for noise."""
        scores = self.bands[band].likeness(enrolled, probed)
        if noisiness.any():
            in_noise = self.bands[band].likeness_in_noise(enrolled, probed, self._noise_shifts)
            scores += noisiness[:, None] * (in_noise - scores)
        return scores


def band_of(rate_hz: float) -> int:
    return int(np.searchsorted(BAND_FLOORS_HZ, rate_hz, side="right")) - 1


def pack(network: bytes, bands: list[Band], trait_spreads: Array) -> bytes:
    arrays = {
        f"{name}.{number}": array.astype(np.float32)
        for number, band in enumerate(bands)
        for name, array in band._asdict().items()
    }
    arrays |= {"format": np.array(FORMAT), "network": np.frombuffer(network, np.uint8)}
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, trait_spreads=trait_spreads, **arrays)
    return file.getvalue()


def load_population(path: Path) -> Population:
    content = path.read_bytes()
    try:
        return _unpack(content)
    except Exception as error:  # zipfile, zlib, NumPy and onnxruntime share no narrower class
        raise BadInputError(f"{path} is not a population model of this version: {error}") from error


def _unpack(content: bytes) -> Population:
    if not content.startswith(b"PK"):
        raise ValueError("it is no .npz archive.")
    with np.load(io.BytesIO(content), allow_pickle=False) as file:
        if file["format"] != FORMAT:
            raise ValueError(f"its format is {file['format']}, not {FORMAT}.")
        embedder, spreads = Embedder(file["network"].tobytes()), file["trait_spreads"]
        bands = [
            Band(*(file[f"{name}.{number}"].astype(float) for name in Band._fields))
            for number in range(len(BAND_FLOORS_HZ))
        ]
    sample = np.ones((1, embedder.size))
    if spreads.shape != (2, Trait.LIGHT) or not all(np.isfinite(b.likeness(sample, sample)) for b in bands):
        raise ValueError("its numbers are damaged.")
    return Population(embedder, bands, spreads, np.frombuffer(hashlib.sha256(content).digest(), np.uint8))
