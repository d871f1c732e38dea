"""The engine's login, with a note of what it measured. It decides nothing itself."""

import statistics
from collections.abc import Sequence

import numpy as np

from gazekey.auth.challenge.dots import FACE_LOST, NOT_FOLLOWED, NOT_RECOGNISED, Following, Strictness
from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.challenge.targets import to_degrees
from gazekey.auth.identity import face_distance
from gazekey.auth.login import UNMET, Login
from gazekey.auth.look import Look
from gazekey.common.outcome import Status
from gazekey.common.sample import Sample
from gazekey_attacks.trial import Ending, Line, Result, Trace
from gazekey_sim.video.screen import Screen

REFUSALS = {
    NOT_RECOGNISED: Ending.NOT_RECOGNISED,
    NOT_FOLLOWED: Ending.NOT_FOLLOWED,
    FACE_LOST: Ending.FACE_LOST,
    **dict.fromkeys(UNMET.values(), Ending.NOT_LIVE),
}


class ScoredFollowing(Following):
    """At signal level there is no picture, so every attacker is spared the checks for spoofs."""

    def __init__(self, look: Look, screen: Screen, strictness: Strictness, rng: np.random.Generator) -> None:
        super().__init__([look], screen.area, strictness, choose_with(rng))
        self.samples: list[Sample] = []
        self._enrolled = look

    def see(self, sample: Sample) -> None:
        self.samples.append(sample)
        super().see(sample)

    def result(self, *, with_face: bool = True) -> Result:
        assert self.outcome is not None
        if self.outcome.status is Status.NO_FACE:
            return Result(Ending.NO_FACE, 0.0)
        return Result(
            Ending.ACCEPTED if self.outcome.status is Status.MATCH else REFUSALS[self.outcome.message],
            round(float(self.outcome.details["seconds"]), 3),  # type: ignore[arg-type]
            face_score=self._face_score() if with_face else None,
            freshness_score=round(self.evidence, 3),
        )

    def _face_score(self) -> float:
        faces = {id(each.embedding): each.embedding for each in self.samples if each.embedding is not None}
        distances = (face_distance(self._enrolled.embeddings, face) for face in faces.values())
        return round(-statistics.median(distances), 4)


class ScoredLogin(ScoredFollowing, Login):
    def result(self, *, with_face: bool = True) -> Result:
        unmet = None if self.unmet is None else "+".join(self.unmet)
        return super().result(with_face=with_face)._replace(unmet_cues=unmet)


def login_trace(samples: Sequence[Sample], look: Look, screen: Screen) -> Trace:
    """The dot against the measured gaze."""
    seen = [sample for sample in samples if sample.cues is not None]
    shown, places = zip(*screen.history, strict=True)
    distance = statistics.median(sample.distance_mm for sample in seen)
    dots = to_degrees(np.array([*places, places[-1]]), screen.area, distance)
    gaze = look.calibration.gaze(np.array([sample.cues for sample in seen]))
    jumps = (np.array([*shown, samples[-1].time]) - shown[0]).round(3).tolist()
    times = [round(sample.time - shown[0], 3) for sample in seen]
    return {
        label: [
            Line(name="dot", seconds=jumps, values=dots[:, axis].round(2).tolist()),
            Line(name="gaze", seconds=times, values=gaze[:, axis].round(2).tolist()),
        ]
        for axis, label in enumerate(("across (degrees)", "up (degrees)"))
    }
