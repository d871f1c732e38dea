"""Runs the saccade network, on one thread."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; the Linux wheels upload otherwise

import numpy as np
import onnxruntime

from gazekey.arrays import Array
from gazekey.continuous.shapes import Shapes

BATCH = 256  # bounds the memory of a long recording


class Embedder:
    def __init__(self, network: bytes) -> None:
        self.network = network
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
        self.size = int(self._session.get_outputs()[0].shape[-1])

    def __call__(self, shapes: Shapes) -> Array:
        """Saccades x 2 x size: each saccade's vote times its weight, then the weight, per dimension."""
        votes = [np.empty((0, 2, self.size), np.float32)]
        for start in range(0, len(shapes.peak), BATCH):
            batch = {name: rows[start : start + BATCH] for name, rows in shapes._asdict().items()}
            votes += self._session.run(None, batch)
        return np.concatenate(votes)
