"""What a campaign writes down about one of the engine's logins. It decides nothing itself."""

import statistics
from collections.abc import Sequence

import numpy as np

from gazekey.auth.challenge.targets import to_degrees
from gazekey.auth.evidence import Answer, Evidence, Reason
from gazekey.auth.identity import face_distance
from gazekey.auth.login import Login
from gazekey.auth.look import Look
from gazekey.common.outcome import Status
from gazekey.common.sample import Sample
from gazekey_attacks.trial import Ending, Line, Result, Trace
from gazekey_sim.video.screen import Screen

ENDINGS = {
    Reason.FACE_LOST: Ending.FACE_LOST,
    Reason.FACE_UNCLEAR: Ending.NOT_RECOGNISED,
    Reason.NOT_RECOGNISED: Ending.NOT_RECOGNISED,
    Reason.NOT_FOLLOWED: Ending.NOT_FOLLOWED,
    Reason.NOT_LIVE: Ending.NOT_LIVE,
}


def result_of(login: Login, samples: Sequence[Sample], *, with_face: bool = True) -> Result:
    outcome, evidence = login.outcome, login.evidence
    assert outcome is not None
    if outcome.status not in (Status.MATCH, Status.NO_MATCH):  # no dot was drawn
        return Result(Ending.NO_FACE, 0.0)
    unmet = [name for name, answer in evidence.checks.items() if answer is not Answer.PASSED]
    return Result(
        Ending.ACCEPTED
        if outcome.status is Status.MATCH
        else ENDINGS[Reason(str(outcome.details["reason"]))],
        round(float(outcome.details["seconds"]), 3),  # type: ignore[arg-type]
        face_score=_face_score(login.look, samples) if with_face else None,
        freshness_score=round(login.dots.test.evidence, 3),
        unmet_cues="+".join(unmet) if evidence.checks and evidence.freshness is Answer.PASSED else None,
        margins={name: round(float(margin), 3) for name, margin in login.margins.items()},
        answers=_answers(evidence),
    )


def _answers(evidence: Evidence) -> dict[str, bool]:
    """A check that is still open has refused, unless something else ended the attempt first."""
    answers = {"freshness": evidence.freshness}
    if evidence.freshness is Answer.PASSED:
        answers |= evidence.checks
    was_cut_short = not evidence.one_track or Answer.FAILED in (evidence.face, *answers.values())
    return {
        name: answer is Answer.PASSED
        for name, answer in answers.items()
        if answer is not None or not was_cut_short
    }


def _face_score(look: Look, samples: Sequence[Sample]) -> float:
    faces = {id(each.embedding): each.embedding for each in samples if each.embedding is not None}
    return round(-statistics.median(face_distance(look.embeddings, face) for face in faces.values()), 4)


def login_trace(samples: Sequence[Sample], look: Look, screen: Screen) -> Trace:
    """The dot against the measured gaze."""
    seen = [sample for sample in samples if sample.gaze_features is not None]
    shown, places = zip(*screen.history, strict=True)
    distance = statistics.median(sample.distance_mm for sample in seen)
    dots = to_degrees(np.array([*places, places[-1]]), screen.area, distance)
    gaze = look.calibration.gaze(np.array([sample.gaze_features for sample in seen]))
    jumps = (np.array([*shown, samples[-1].time]) - shown[0]).round(3).tolist()
    times = [round(sample.time - shown[0], 3) for sample in seen]
    return {
        label: [
            Line(name="dot", seconds=jumps, values=dots[:, axis].round(2).tolist()),
            Line(name="gaze", seconds=times, values=gaze[:, axis].round(2).tolist()),
        ]
        for axis, label in enumerate(("across (degrees)", "up (degrees)"))
    }
