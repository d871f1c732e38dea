"""What this version makes of a recorded login or enrolment."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gazekey.auth.enrolment import MOVES, Enrolment
from gazekey.auth.login import Login, Phase
from gazekey.auth.look import Look
from gazekey.auth.policy import Policy
from gazekey.common.arrays import Image
from gazekey.common.face_model import FACE_MODEL
from gazekey.common.sample import Need, Sample
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey_eval.attempts.playback import MORE_DOTS, NoVerdictError, Observe, Playback
from gazekey_eval.attempts.reader import AttemptFile, Verdict

ANY_FACE = np.ones(1, np.float32)
OTHER_MODEL = "Its look is from another face model, so the face cannot be judged."


@dataclass(frozen=True)
class Replay:
    verdict: Verdict
    message: str
    login: Login  # for its measures: where the face cannot be judged, its outcome is no verdict
    samples: list[Sample]
    seconds: float | None = None  # from the first dot to the outcome
    without_face: Verdict | None = None  # on all the rest, where the face cannot be judged


def replay(file: AttemptFile, networks: Networks) -> Replay:
    """With the file's own looks and strictness."""
    if file.is_enrolment or not file.looks:
        raise ValueError("it holds an enrolment" if file.is_enrolment else "it holds no look")
    if not file.has_other_face_model:
        return _log_in(file, file.looks, file.policy, Observer(networks).observe)
    # Only the face told which of several looks was used, so each is tried.
    return max((_without_face(file, look, networks) for look in file.looks), key=_progress)


def replay_with(file: AttemptFile, look: Look, policy: Policy, networks: Networks) -> Replay:
    """With another look of the same person. The pace stays the one at which the dots were shown."""
    (recorded,) = file.looks
    policy = replace(policy, checks=file.checks)
    return _log_in(file, [replace(look, timing=recorded.timing)], policy, Observer(networks).observe)


def enrol_again(file: AttemptFile, networks: Networks) -> Enrolment:
    """It has an outcome. Raises `NoVerdictError`."""
    script = file.script(None)
    playback = Playback(file, script)
    moves = sorted(MOVES, key=script.first_read_of)
    enrolment = Enrolment(file.display, Policy(checks=file.checks), playback.choose, moves=moves)
    playback.play(enrolment, Observer(networks).observe)
    return enrolment


def _log_in(file: AttemptFile, looks: list[Look], policy: Policy, observe: Observe) -> Replay:
    playback = Playback(file, file.script(looks[0]))
    login = Login(looks, file.display, policy, playback.choose)
    try:
        playback.play(login, observe)
    except NoVerdictError as reason:
        return Replay(Verdict.NONE, f"No verdict. {reason}", login, playback.samples)
    assert login.outcome is not None
    status, message, details = login.outcome
    if (verdict := Verdict.of(status)) is Verdict.NONE:
        return Replay(verdict, f"No verdict. {message}", login, playback.samples)
    seconds = details["seconds"]
    assert isinstance(seconds, float)
    held = playback.held_seconds(until=(login.dots.first_dot_at or 0.0) + seconds)
    return Replay(verdict, message, login, playback.samples, seconds - held)


def _without_face(file: AttemptFile, look: Look, networks: Networks) -> Replay:
    anybody = [replace(look, embeddings=ANY_FACE[None], face_model=FACE_MODEL)]
    policy = file.policy if look.has_baselines else replace(file.policy, checks=())
    rest = _log_in(file, anybody, policy, _seeing_any_face(networks))
    found = f"On {'the dots and the checks for spoofs' if policy.checks else 'the dots alone'}: {_told(rest)}"
    without_face = rest.verdict
    if policy.checks and rest.message.endswith(MORE_DOTS) and (evidence := rest.login.dots.test.evidence) > 0:
        # The checks come after the dots, so take the dots that there are for enough.
        enough = replace(policy, alpha=math.exp(-0.999 * evidence))
        checked = _log_in(file, anybody, enough, _seeing_any_face(networks))
        found, rest = f"On the dots: {_told(rest)} On the checks for spoofs: {_told(checked)}", checked
    return replace(
        rest, verdict=Verdict.NONE, message=f"No verdict. {OTHER_MODEL} {found}", without_face=without_face
    )


def _seeing_any_face(networks: Networks) -> Observe:
    observer = Observer(networks)

    def observe(image: Image, time: float, need: Need) -> Sample:
        sample = observer.observe(image, time, need & ~Need.FACE)
        blinks = Need.GAZE in need and sample.gaze_features is None
        has_face = Need.FACE in need and sample.track is not None and not blinks
        return replace(sample, embedding=ANY_FACE) if has_face else sample

    return observe


def _told(part: Replay) -> str:
    return "Passed." if part.verdict is Verdict.ACCEPTED else part.message.removeprefix("No verdict. ")


def _progress(each: Replay) -> tuple[bool, bool, float]:
    evidence = -np.inf if each.login.phase is Phase.WAITING else each.login.dots.test.evidence
    return each.without_face is Verdict.ACCEPTED, each.without_face is Verdict.REFUSED, evidence
