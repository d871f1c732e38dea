"""The pretrained files, pinned by checksum, and the folder that holds them."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from gazekey.errors import DamagedError

MAX_MODEL_BYTES = 64 << 20


@dataclass(frozen=True)
class Package:
    """A Python package that is downloaded for the files in it, and never installed."""

    requirement: str
    sha256: str
    pip_options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Model:
    name: str
    sha256: str
    package: Package
    maker_url: str | None = None  # if set, `package` is somebody else's copy


MEDIAPIPE = Package(
    "mediapipe==0.10.21",  # later releases ship no models
    "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3",
    ("--only-binary=:all:", "--platform=manylinux_2_28_x86_64", "--python-version=3.11"),
)
DLIB_COPY = Package(
    "face_recognition_models==0.3.0", "b79bd200a88c87c9a9d446c990ae71c5a626d1f3730174e6d570157ff1d896cf"
)


def _from_dlib(name: str, sha256: str) -> Model:
    return Model(name, sha256, DLIB_COPY, f"https://github.com/davisking/dlib-models/raw/master/{name}.bz2")


DETECTOR = Model(
    "face_detection_short_range.tflite",
    "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
    MEDIAPIPE,
)
MESH = Model(
    "face_landmark.tflite", "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814", MEDIAPIPE
)
IRIS = Model(
    "iris_landmark.tflite", "d1744d2a09c25f501d39eba4faff47e53ecca8852c5ce19bce8eeac39357521f", MEDIAPIPE
)
RESNET = _from_dlib(
    "dlib_face_recognition_resnet_model_v1.dat",
    "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
)
BASELINE_LANDMARKS = _from_dlib(
    "shape_predictor_5_face_landmarks.dat",
    "c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888",
)
ENGINE_MODELS = (DETECTOR, MESH, IRIS, RESNET)

# Converted from RESNET on this machine, so its checksum stands beside it.
EMBEDDER_FILE = "face_resnet.onnx"
EMBEDDER_CHECKSUM_FILE = "face_resnet.onnx.sha256"


def default_folder() -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("GAZEKEY_MODELS") or Path(cache, "gazekey", "models"))


def read_model(folder: Path, model: Model) -> bytes:
    return _checked(folder / model.name, model.sha256)


def read_embedder(folder: Path) -> bytes:
    return _checked(folder / EMBEDDER_FILE, _read(folder / EMBEDDER_CHECKSUM_FILE).hex())


def _checked(path: Path, sha256: str) -> bytes:
    content = _read(path)
    if hashlib.sha256(content).hexdigest() != sha256:
        raise DamagedError(f"{path} fails its checksum. Run: gazekey models fetch --to {path.parent}")
    return content


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_MODEL_BYTES)  # a longer one fails its checksum
    except OSError as error:
        raise DamagedError(
            f"Cannot read {path}: {error.strerror}. Run: gazekey models fetch --to {path.parent}"
        ) from error
