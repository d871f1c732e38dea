"""What one enrolment learns. It holds no image."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gazekey.auth.challenge.calibration import Calibration
from gazekey.auth.challenge.timing import OVERLAP, Timing
from gazekey.auth.echo import Echo
from gazekey.common.arrays import Array
from gazekey.common.face_model import FACE_MODEL, FIRST_FACE_MODEL

CALIBRATION_PARTS = ("weights", "offset", "noise_deg")


class Origin(NamedTuple):
    """For the user's list. Looks from before 0.5 have none."""

    enrolled_at: float  # Unix time
    camera: str
    quality: str


@dataclass(frozen=True)
class Look:
    embeddings: Array  # poses x 128
    calibration: Calibration
    timing: Timing
    echo: Echo | None = None
    eye_depth_mm: float | None = None
    face_model: str = FACE_MODEL
    alternatives: tuple[Calibration, ...] = ()  # other ways to read the gaze; a login finds today's best
    relief_share: float | None = None  # of a turn that the nose showed; looks of version 0.4 lack it
    origin: Origin | None = None

    @property
    def calibrations(self) -> tuple[Calibration, ...]:
        return self.calibration, *self.alternatives

    @property
    def is_outdated(self) -> bool:
        """Then it is only listed and deleted: it holds no picture that today's face model could read."""
        return self.face_model != FACE_MODEL

    @property
    def has_baselines(self) -> bool:
        """For the liveness checks. Only experiments without pictures enrol without them."""
        return self.echo is not None and self.eye_depth_mm is not None

    def to_arrays(self) -> dict[str, Array]:
        parts = {"embeddings": self.embeddings, **vars(self.calibration), **vars(self.timing)}
        parts |= (vars(self.echo) if self.echo else {}) | {"eye_depth_mm": self.eye_depth_mm}
        parts |= self.origin._asdict() if self.origin else {}
        parts |= {"face_model": self.face_model, "relief_share": self.relief_share}
        for name in CALIBRATION_PARTS if self.alternatives else ():
            parts[f"other_{name}"] = [getattr(each, name) for each in self.alternatives]
        return {name: np.asarray(part) for name, part in parts.items() if part is not None}

    def to_lists(self) -> dict[str, Any]:
        """For JSON. `from_arrays` reads it back."""
        return {name: part.tolist() for name, part in self.to_arrays().items()}

    @classmethod
    def from_arrays(cls, parts: Mapping[str, Any]) -> "Look":
        others = (np.array(parts.get(f"other_{name}", ())) for name in CALIBRATION_PARTS)
        return cls(
            np.array(parts["embeddings"], np.float32),
            Calibration(*(np.array(parts[name]) for name in CALIBRATION_PARTS)),
            Timing(float(parts["opens"]), float(parts.get("overlap", OVERLAP))),
            Echo.from_arrays(parts) if "delay" in parts else None,
            float(parts["eye_depth_mm"]) if "eye_depth_mm" in parts else None,
            str(parts.get("face_model", FIRST_FACE_MODEL)),
            tuple(map(Calibration, *others)),
            float(parts["relief_share"]) if "relief_share" in parts else None,
            origin=_origin(parts),
        )


def _origin(parts: Mapping[str, Any]) -> Origin | None:
    if "enrolled_at" not in parts:
        return None
    return Origin(float(parts["enrolled_at"]), str(parts["camera"]), str(parts["quality"]))
