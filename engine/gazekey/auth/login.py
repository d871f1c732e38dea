"""One attempt: the dots, then a shake of the head, all under changing tints. Every cue must pass."""

import math
from enum import StrEnum

import numpy as np

from gazekey.auth.challenge.dots import NOT_RECOGNISED, RECOGNISED, Following
from gazekey.auth.identity import nearest_face
from gazekey.auth.liveness.eye_depth import eye_depth, eyes_fit, shows_relief
from gazekey.auth.liveness.reflection import UNKNOWN_ECHO, UNLIT, Echoes
from gazekey.auth.procedure import Event
from gazekey.auth.tints import Tints
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.outcome import Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Dot, Hint

SHAKE_SECONDS = 3.7  # at most, from when the eyes are on the dot
FACE_WAITS = np.linspace(0.15, 0.6, 16).tolist()
OUTDATED = "Recognised. For the full checks against masks and screens, run: gazekey enroll"


class Cue(StrEnum):
    LIGHT = "light"
    PROMPT = "prompt"
    SKIN = "skin"
    RELIEF = "relief"
    EYES = "eyes"


UNMET = {
    Cue.LIGHT: UNLIT,
    Cue.PROMPT: (
        "The screen's light came back late. Is the machine busy? "
        "For another display or camera, run: gazekey enroll --add"
    ),
    Cue.SKIN: "The screen's light did not come back as from skin. Make the screen brighter, or sit closer.",
    Cue.RELIEF: "The head did not turn. When asked, shake it gently from side to side.",
    Cue.EYES: "The eyes did not stay on the dot while the head turned.",
}


class Login(Following):
    @property
    def unmet(self) -> list[Cue] | None:
        """For evaluation. None unless the dots were followed."""
        return [cue for cue, met in self._met.items() if not met] if self._is_followed else None

    @property
    def measures(self) -> dict[str, float]:
        """For evaluation: what the cues saw, less what the enrolment did."""
        if not self._begun:
            return {}
        measures, echoes, depth = (
            {"freshness": self.evidence},
            Echoes.of(self._tints),
            eye_depth(self._shaken),
        )
        if echoes and (enrolled := self._look.echo):
            measures["light_later_ms"] = 1000 * (echoes.echo.delay - enrolled.delay)
            measures["contrast_more"] = echoes.echo.contrast - enrolled.contrast
        if reliefs := [abs(sample.relief.by_nose) for sample in self._shaken if sample.relief]:
            measures["relief_deg"] = max(reliefs)
        if depth and self._look.eye_depth_mm is not None:
            measures["eyes_deeper_mm"] = depth.mm - self._look.eye_depth_mm
        return measures

    def _begin(self, sample: Sample, now: float) -> list[Event]:
        events = super()._begin(sample, now)
        self._tints = Tints(self._choose)
        self._met: dict[Cue, bool | None] = dict.fromkeys(Cue)  # None while open
        self._shaken: list[Sample] = []
        self._shake_opens = self._face_due = math.inf
        self._judged_tints = 0
        return events

    def _needs(self, time: float) -> Need:
        need = super()._needs(time) | (Need.TRACK if self._cues else Need.COLOUR)
        if time < self._shake_opens:
            return need
        if self._met[Cue.RELIEF] is None or self._met[Cue.EYES] is None:
            need |= Need.GAZE
        if self._met[Cue.RELIEF]:
            return need | Need.FACE if time >= self._face_due else need
        # The frame that shows relief must also show the right face.
        turned = self._shaken and shows_relief(self._shaken[-1]) and not time < self._face_due < math.inf
        return need | Need.RELIEF | (Need.FACE if turned else Need.TRACK)

    def _see(self, sample: Sample) -> None:
        super()._see(sample)
        self._tints.see(sample)
        if self.outcome or sample.time < self._shake_opens:
            return
        self._shaken.append(sample)
        if sample.embedding is not None:
            distance = nearest_face(self._looks, sample.embedding)
            self._face_due = sample.time + FACE_WAITS[self._choose(np.ones(len(FACE_WAITS)))]
            if distance > FACE_LIMITS.stranger:
                self._finish(Status.NO_MATCH, NOT_RECOGNISED, sample.time)
            elif distance <= self._strictness.face_threshold and shows_relief(sample):
                self._met[Cue.RELIEF] = True
        if self._met[Cue.EYES] is None and sample.cues is not None:
            enrolled = self._look.eye_depth_mm
            self._met[Cue.EYES] = enrolled is None or eyes_fit(eye_depth(self._shaken), enrolled)

    def _followed(self, now: float) -> None:
        self._shake_opens = now + self._timing.opens

    def _advance(self, now: float) -> list[Event]:
        shaking, events = self._is_followed, super()._advance(now)
        if self._is_followed and not self.outcome:
            events = [] if shaking else [Dot(0, 0), Hint.SHAKE]
            self.due = self._shake_opens + SHAKE_SECONDS
            self._judge(now)
        if self.outcome:
            return []
        if not self._cues:
            events += self._tints.advance(now)
            self.due = min(self.due, self._tints.due)
        return events

    def _judge(self, now: float) -> None:
        late = now >= self.due
        if None in (self._met[Cue.RELIEF], self._met[Cue.EYES]) and not late:
            return
        if late or self._judged_tints != len(self._tints.shown) or self._cues:
            self._judged_tints = len(self._tints.shown)
            self._met |= self._light()
        if all(self._met.values()):
            self._finish(Status.MATCH, OUTDATED if self._look.eye_depth_mm is None else RECOGNISED, now)
        elif late or False in self._met.values():
            worst = min(self._met, key=lambda cue: (False, None, True).index(self._met[cue]))
            self._finish(Status.NO_MATCH, UNMET[worst], now)

    def _light(self) -> dict[Cue, bool | None]:
        """Words cannot tint the screen. An infrared camera sees no tint, and no tablet's picture."""
        if self._cues or not (self._tints.colours or self._look.echo):
            return {Cue.LIGHT: True, Cue.PROMPT: True, Cue.SKIN: True}
        if (echoes := Echoes.of(self._tints)) is None:
            return {Cue.LIGHT: None, Cue.PROMPT: None, Cue.SKIN: None}
        # The face does not tell which look's display this is.
        known = [look.echo for look in self._looks if look.echo]
        enrolled = max(known, key=lambda echo: echo.delay, default=UNKNOWN_ECHO)
        return {Cue.LIGHT: True, Cue.PROMPT: echoes.prompt(enrolled), Cue.SKIN: echoes.from_skin(enrolled)}
