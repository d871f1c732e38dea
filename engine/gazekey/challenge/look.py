"""What one enrolment learns. It holds no image."""

from dataclasses import dataclass

from gazekey.arrays import Array
from gazekey.challenge.calibration import Calibration
from gazekey.challenge.timing import Timing


@dataclass(frozen=True)
class Look:
    embeddings: Array  # poses x 128
    calibration: Calibration
    timing: Timing
