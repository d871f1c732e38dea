"""Brings the models up to date after an upgrade. Root runs this; the engine has no network."""

from pathlib import Path

from gazekey.models.fetch import fetch

RETIRED_MODELS = (
    "dlib_face_recognition_resnet_model_v1.dat",
    "shape_predictor_5_face_landmarks.dat",
    "face_resnet.onnx",
    "face_resnet.onnx.sha256",
)


def upgrade_models(folder: Path, source: Path | None = None) -> str:
    """Only where they were fetched before: installing the package alone downloads nothing."""
    if not any(folder.glob("*")):
        return "None was fetched before, so none is now."
    for name in RETIRED_MODELS:
        (folder / name).unlink(missing_ok=True)
    fetch(folder, source=source)
    return f"In {folder}."
