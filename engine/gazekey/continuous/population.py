"""The population model: the saccade network, and how people's shapes and traits are spread."""

import contextlib
import hashlib
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.continuous.band import Band, Side
from gazekey.continuous.embedder import Embedder
from gazekey.continuous.traits import Trait

SHIPPED = Path(__file__).with_name("population.npz")
FORMAT = 2
BAND_FLOORS_HZ = (0.0, 90.0, 180.0)
BAND_ARRAYS = tuple(field.name for field in fields(Band))


class Network(NamedTuple):
    onnx: bytes
    digest: Array  # names it in profiles, which mean nothing under another network

    @classmethod
    def trained(cls, onnx: bytes) -> "Network":
        return cls(onnx, _digest(onnx))


@dataclass(frozen=True)
class Population:
    embedder: Embedder
    digest: Array
    quiet: list[Band]  # one for each range of rates
    noisy: list[Band]
    trait_spreads: Array

    def likeness(self, band: int, enrolled: Side, probed: Side, noisiness: Array) -> Array:
        """Profiles x windows. Each profile's `noisiness`, 0 to 1, is the noisy band's share in its score."""
        shares = ((self.quiet[band], 1 - noisiness), (self.noisy[band], noisiness))
        return np.asarray(
            sum(share[:, None] * each.likeness(enrolled, probed) for each, share in shares if share.any())
        )


def band_of(rate_hz: float) -> int:
    return int(np.searchsorted(BAND_FLOORS_HZ, rate_hz, side="right")) - 1


def pack(network: Network, quiet: list[Band], noisy: list[Band], trait_spreads: Array) -> bytes:
    arrays = {
        f"{name}.{number}": getattr(band, name).astype(np.float32)
        for number, band in enumerate(quiet + noisy)
        for name in BAND_ARRAYS
    }
    arrays |= {"format": FORMAT, "network": np.frombuffer(network.onnx, np.uint8), "digest": network.digest}
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, trait_spreads=trait_spreads, **arrays)
    return file.getvalue()


def load_network(path: Path) -> Network:
    """From a model of any format. Profiles name one of format 1 by the digest of its whole file."""
    with _opened(path) as file:
        digest = _digest(path.read_bytes()) if file["format"] == 1 else file["digest"]
        return Network(file["network"].tobytes(), digest)


def load_population(path: Path) -> Population:
    with _opened(path) as file:
        if file["format"] != FORMAT:
            raise ValueError(f"its format is {file['format']}, not {FORMAT}. See `gazekey fit --networks`.")
        embedder, spreads, rates = (
            Embedder(file["network"].tobytes()),
            file["trait_spreads"],
            len(BAND_FLOORS_HZ),
        )
        bands = [
            Band(*(file[f"{name}.{number}"].astype(float) for name in BAND_ARRAYS))
            for number in range(2 * rates)
        ]
        sample = Side(np.ones((1, embedder.size)), np.ones(1))
        if spreads.shape != (2, Trait.LIGHT) or not all(
            np.isfinite(b.likeness(sample, sample)) for b in bands
        ):
            raise ValueError("its numbers are damaged.")
        return Population(embedder, file["digest"], bands[:rates], bands[rates:], spreads)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[Mapping[str, Array]]:
    content = path.read_bytes()
    try:
        if not content.startswith(b"PK"):
            raise ValueError("it is no .npz archive.")
        with np.load(io.BytesIO(content), allow_pickle=False) as file:
            yield file
    except Exception as error:  # zipfile, zlib, NumPy and onnxruntime share no narrower class
        raise BadInputError(f"{path} is not a population model of this version: {error}") from error


def _digest(content: bytes) -> Array:
    return np.frombuffer(hashlib.sha256(content).digest(), np.uint8)
