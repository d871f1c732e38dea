"""Live advice on how to sit, before an enrolment or a practice."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from gazekey.auth.gaze_quality import DARK, FAR_MM, GLARE_SHARE
from gazekey.auth.procedure import Event, Procedure
from gazekey.auth.tints import Tinting
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Advice

KEY_SECONDS = 60  # to settle in front of the preview
ADVICE_SECONDS = 4  # where there is no key to wait for: time to read the advice and to move
RECENT_FRAMES = 8  # so that the advice does not flutter
FIRST_FRAMES = 3
POLL_SECONDS = 0.5
NEAR_MM = 330  # chosen: the face then fills over half of the picture's height
BRIGHT = 235  # the face's brightness, of 255; chosen: paler skin than the mean then clips
TURNED_DEG = 25  # chosen

NO_KEY = "No key was pressed in the gazekey window."


def advise(samples: Sequence[Sample]) -> Advice:
    """The one thing to change first."""
    faces = [sample for sample in samples if sample.track is not None]
    if 2 * len(faces) <= len(samples):
        return Advice.NO_FACE
    distance = np.median([face.distance_mm for face in faces])
    brightness = np.median([face.brightness for face in faces])
    faults = {
        Advice.CLOSER: distance > FAR_MM,
        Advice.FURTHER: distance < NEAR_MM,
        Advice.MORE_LIGHT: brightness < DARK,
        Advice.LESS_LIGHT: brightness > BRIGHT,
        Advice.STRAIGHT: np.median([np.abs(face.turn).max() for face in faces]) > TURNED_DEG,
        Advice.GLARE: np.mean([face.has_glare for face in faces]) >= GLARE_SHARE,
    }
    return next((advice for advice, applies in faults.items() if applies), Advice.GOOD)


class Framing:
    """A `Procedure` that keeps `advice` up to date until the user's key, and then hands over to `then`.

    Without a key to wait for, it hands over once all looks good, or after a few seconds.
    """

    def __init__(self, then: Procedure, *, awaits_key: bool) -> None:
        self.awaits_key = awaits_key  # the driver clears it once the user has agreed
        self.advice = Advice.NONE
        self.is_over = False
        self.outcome: Outcome | None = None
        self.due = 0.0
        self.tints = then.tints if isinstance(then, Tinting) else None  # for the display's reports
        self._then, self._ends_by_key = then, awaits_key
        self._recent = deque[Sample](maxlen=RECENT_FRAMES)
        self._started_at: float | None = None

    def needs(self, time: float) -> Need:
        return self._then.needs(time) if self.is_over else Need.GAZE

    def see(self, sample: Sample) -> None:
        if self.is_over:
            self._then.see(sample)
            return
        self._recent.append(sample)
        if len(self._recent) >= FIRST_FRAMES:
            self.advice = advise(self._recent)

    def advance(self, now: float) -> list[Event]:
        if self.is_over:
            events = self._then.advance(now)
            self.outcome, self.due = self._then.outcome, self._then.due
            return events
        if self._started_at is None:
            self._started_at = now
        waited = now - self._started_at
        if self._ends_by_key:
            self.is_over = not self.awaits_key
        else:
            self.is_over = self.advice is Advice.GOOD or waited >= ADVICE_SECONDS
        if not self.is_over and waited >= KEY_SECONDS:
            self.outcome = Outcome(Status.CANCELLED, NO_KEY)
        self.due = now + POLL_SECONDS
        return []
