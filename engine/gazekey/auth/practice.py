"""Practice: dots at an easy pace, judged against themselves.

It is given no look and asks for no face, colour or relief. So neither its words nor its timing can tell
whether this face would be recognised, or would pass the checks against spoofs.
"""

import math
from itertools import pairwise

import numpy as np

from gazekey.auth.assessment import Stage
from gazekey.auth.challenge.targets import to_degrees
from gazekey.auth.challenge.timing import reaction
from gazekey.auth.framing import advise
from gazekey.auth.gaze_quality import GazeQuality
from gazekey.auth.procedure import Event
from gazekey.common.outcome import Detail, Outcome, Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Advice, Area, Dot, Hint, Progress

DOT_SECONDS = 0.85
FACE_WAIT_SECONDS = 3.5
MIN_READINGS = 12  # of two for each dot
TOUR = (
    (0, 0), (1, 1), (-1, -1), (0, 1), (1, -1), (-1, 1),
    (1, 0), (-0.5, -1), (0.5, 1), (-1, 0), (0, -1), (0, 0),
)  # fmt: skip
NO_FACE = "No face with open eyes was seen. Face the camera, in light."
FOLLOWING = {"good": "well", "usable": "well enough", "poor": "too loosely for a login"}


class Practice:
    """A `Procedure`. It ends as `ok`, `poor` or `no-face`."""

    def __init__(self, area: Area) -> None:
        self.outcome: Outcome | None = None
        self.due = 0.0
        self._area = area
        self._stages: list[Stage] = []
        self._samples: list[Sample] = []
        self._gives_up_at = math.inf

    def needs(self, time: float) -> Need:
        return Need.GAZE

    def see(self, sample: Sample) -> None:
        self._samples.append(sample)
        if self._stages and sample.gaze_features is not None:
            self._stages[-1].samples.append(sample)

    def advance(self, now: float) -> list[Event]:
        if not self._stages and not (self._samples and self._samples[-1].gaze_features is not None):
            self.due = self._gives_up_at = min(self._gives_up_at, now + FACE_WAIT_SECONDS)
            self.outcome = Outcome(Status.NO_FACE, NO_FACE) if now >= self._gives_up_at else None
            return []
        if self._stages and now < self._stages[-1].end:
            return []
        if (done := len(self._stages)) == len(TOUR):
            self.outcome = self._report()
            return []
        dot, self.due = Dot(*TOUR[done]), now + DOT_SECONDS
        self._stages.append(Stage(dot, Hint.NONE, now, self.due))
        return [Progress(done / len(TOUR)), dot]

    def _report(self) -> Outcome:
        readings = [(*reading, stage.dot) for stage in self._stages for reading in stage.readings()]
        if len(readings) < MIN_READINGS:
            return Outcome(Status.POOR, "The eyes were out of sight too often. Stay in view and add light.")
        seen = [sample for stage in self._stages for sample in stage.samples]
        distance = float(np.median([sample.distance_mm for sample in seen]))
        features, tracks, dots = map(np.array, zip(*readings, strict=True))
        gaze = GazeQuality.of(features, to_degrees(dots, self._area, distance), tracks)
        quality = "good" if gaze.is_good else "usable" if gaze.is_usable else "poor"
        framing = advise(self._samples)
        details: dict[str, Detail] = {
            "quality": quality,
            "error_deg": gaze.error_deg,
            "distance_mm": round(distance),
            "brightness": round(float(np.median([sample.brightness for sample in seen]))),
            "framing": "" if framing is Advice.GOOD else framing.value,
        }
        if gaze.is_usable and (reactions := self._reactions(gaze, distance)):
            details["reaction_ms"] = round(1000 * float(np.median(reactions)))
        message = " ".join(
            [f"Your eyes followed the dot {FOLLOWING[quality]}.", *gaze.advice(seen, self._area)]
        )
        return Outcome(Status.OK if gaze.is_usable else Status.POOR, message, details)

    def _reactions(self, gaze: GazeQuality, distance: float) -> list[float]:
        found = []
        for before, stage in pairwise(self._stages):
            origin, target = to_degrees(np.array([before.dot, stage.dot]), self._area, distance)
            time = np.array([sample.time - stage.start for sample in stage.samples])
            found.append(reaction(time, gaze.calibration.gaze(stage.features()), target - origin))
        return [seconds for seconds in found if seconds is not None]
