"""Runs iTracker and PredNet on each frame as it arrives, so that little is left for the verdict."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError
from gazekey.common.sample import Need, Sample
from gazekey.ma2018.inputs import Crops, HeadView
from gazekey.ma2018.route import FPS
from gazekey.models.networks import Networks
from gazekey.models.sessions import onnx_session
from gazekey.vision.observer import Observer
from gazekey.vision.track import Tracked

SHIPPED = Path(__file__).with_name("models")
ITRACKER, PREDNET, OTHERS = "itracker.onnx", "prednet.onnx", "others.npz"


class Streams:
    """Both networks, each on one thread."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        self.folder = folder
        self._itracker, self._prednet = _load(folder / ITRACKER), _load(folder / PREDNET)
        both = b"".join((folder / name).read_bytes() for name in (ITRACKER, PREDNET))
        self.digest = hashlib.sha256(both).hexdigest()  # features of other weights cannot be compared
        head, *states = self._prednet.get_inputs()
        self.gaze_pixels, self.head_pixels = self._itracker.get_inputs()[0].shape[1], head.shape[-1]
        self.blank = {state.name: np.zeros(state.shape, np.float32) for state in states}

    def gaze_cm(self, crops: Crops) -> Array:
        inputs = {name: np.asarray(value, np.float32)[None] for name, value in crops._asdict().items()}
        return np.asarray(self._itracker.run(None, inputs)[0][0])

    def predict(self, head: Array, state: dict[str, Array]) -> tuple[Array, dict[str, Array]]:
        """What PredNet expected this frame to be, and its state after seeing it."""
        prediction, *after = self._prednet.run(None, {"head": head[None, None].astype(np.float32), **state})
        return prediction[0, 0], dict(zip(state, after, strict=True))


class Reading(NamedTuple):
    gaze_cm: Array
    representation: Array


@dataclass(frozen=True)
class StreamedSample(Sample):
    reading: Reading | None = None


class StreamingObserver(Observer):
    """Adds a reading to 25 frames a second. A faster camera's other frames go without."""

    def __init__(self, networks: Networks, streams: Streams) -> None:
        super().__init__(networks)
        self._streams, self._view, self._state = streams, HeadView(streams.head_pixels), streams.blank
        self._due = -math.inf

    def measure(self, face: Tracked, time: float, need: Need) -> Sample:
        sample = super().measure(face, time, need)
        if Need.STREAMS not in need or time < self._due - 0.5 / FPS:
            return sample
        self._due = max(self._due + 1 / FPS, time + 0.5 / FPS)
        _, self._state = self._streams.predict(self._view.cut(face.picture, face.mesh), self._state)
        layers = [value[0] for name, value in self._state.items() if name.startswith("representation")]
        gaze = self._streams.gaze_cm(Crops.of(face.picture, face.mesh, self._streams.gaze_pixels))
        return StreamedSample(**vars(sample), reading=Reading(gaze, condensed(layers)))


def condensed(layers: Sequence[Array]) -> Array:
    """The lowest layer plus its mirror image, which evens out a turn and a lamp, and the others' means."""
    lowest, *upper = layers
    side = lowest.shape[-1]
    folded = (lowest + lowest[..., ::-1])[..., side // 8 : side // 2]
    centred = folded - folded.mean(axis=(1, 2), keepdims=True)
    return np.concatenate([centred.ravel(), *(layer.mean(axis=(1, 2)) for layer in upper)])


def _load(path: Path) -> Any:
    try:
        return onnx_session(path.read_bytes())
    except Exception as error:  # onnxruntime's errors share no narrower class
        raise BadInputError(f"{path} cannot be loaded: {error}") from error
