"""Runs the saccade network, on one thread."""

import numpy as np

from gazekey.common.arrays import Array
from gazekey.continuous.shapes import Shapes
from gazekey.models.sessions import onnx_session

BATCH = 256  # bounds the memory of a long recording


class Embedder:
    def __init__(self, network: bytes) -> None:
        self.network = network
        self._session = onnx_session(network)
        self.size = int(self._session.get_outputs()[0].shape[-1])

    def __call__(self, shapes: Shapes) -> Array:
        """Saccades x 2 x size: each saccade's vote times its weight, then the weight, per dimension."""
        votes = [np.empty((0, 2, self.size), np.float32)]
        for start in range(0, len(shapes.peak), BATCH):
            batch = {name: rows[start : start + BATCH] for name, rows in shapes._asdict().items()}
            votes += self._session.run(None, batch)
        return np.concatenate(votes)
