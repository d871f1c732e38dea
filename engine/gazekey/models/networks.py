"""Runs the face models, each on one thread."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from gazekey.common.arrays import Array
from gazekey.models import catalogue
from gazekey.models.sessions import onnx_session


class LiteNetwork:
    def __init__(self, content: bytes) -> None:
        with _silenced_stderr():  # LiteRT announces its delegate there, and has no switch for it
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def __call__(self, pixels: Array) -> list[Array]:
        self._interpreter.set_tensor(self._input, pixels[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index).ravel() for index in self._outputs]


class Networks:
    """Every model, loaded and checked. For use by one thread at a time."""

    def __init__(self, folder: Path) -> None:
        cv2.setNumThreads(1)
        self.detector = LiteNetwork(catalogue.read_model(folder, catalogue.DETECTOR))
        self.mesh = LiteNetwork(catalogue.read_model(folder, catalogue.MESH))
        self.iris = LiteNetwork(catalogue.read_model(folder, catalogue.IRIS))
        self._embedder = onnx_session(catalogue.read_embedder(folder))

    def embed(self, rgb_chip: Array) -> Array:
        chip = rgb_chip.transpose(2, 0, 1)[None].astype(np.float32)
        return np.asarray(self._embedder.run(None, {"data": chip})[0][0])


@contextlib.contextmanager
def _silenced_stderr() -> Iterator[None]:
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
