"""Enrolments and logins made of stills, through the engine's own vision, calibration, dots and face match.

A still shows no tint and no turn of the head, so the liveness checks are not run.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.challenge.targets import to_degrees
from gazekey.auth.challenge.timing import Timing
from gazekey.auth.gaze_quality import GazeQuality
from gazekey.auth.login import Login
from gazekey.auth.look import Look
from gazekey.auth.policy import Display, Policy
from gazekey.common.outcome import Status
from gazekey.common.sample import Need, Sample
from gazekey.common.stimulus import Dot
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey.vision.track import FaceTracker
from gazekey_eval.readers.targets import MIN_PLACES, StillVisit
from gazekey_eval.readers.video import read_frames

FRAME_SECONDS = 1 / 30
REACTION_SECONDS = 0.25  # then the still of the new dot shows
POLICY = Policy(checks=())


@dataclass(frozen=True)
class Enrolled:
    look: Look | None
    quality: str  # good, usable or refused
    advice: str
    information: float = 0.0


@dataclass(frozen=True)
class MeasuredVisit:
    visit: StillVisit
    samples: list[Sample]  # one for each still


class Attempt(NamedTuple):
    owner: str
    sitter: str
    enrolled_visit: str
    probe_visit: str
    accepted: bool
    jumps: int


def measure(networks: Networks, visit: StillVisit) -> MeasuredVisit:
    """The stills share one face track, as if the head had moved smoothly between them."""
    observer, samples = Observer(networks), []
    for still in visit.stills:
        _, image = next(read_frames(still.file))
        tracker = FaceTracker(networks)
        tracker.follow(image, 0)  # a video's mesh starts from the frame before
        face = tracker.follow(image, FRAME_SECONDS)
        need = Need.GAZE | Need.FACE
        samples.append(observer.measure(face._replace(track=1), 0, need) if face else Sample(0))
    return MeasuredVisit(visit, samples)


def enrol(measured: MeasuredVisit) -> Enrolled:
    visit = measured.visit
    pairs = zip(visit.stills, measured.samples, strict=True)
    dots, seen = [], []
    for still, sample in pairs:
        if sample.gaze_features is not None:
            dots.append(still.dot)
            seen.append(sample)
    faces = [sample.embedding for sample in seen if sample.embedding is not None]
    if len(seen) < MIN_PLACES or not faces:
        return Enrolled(None, "refused", "The face or the eyes were out of sight too often.")
    targets = to_degrees(np.array(dots), visit.area, float(np.median([each.distance_mm for each in seen])))
    gaze = GazeQuality.of(np.array([each.gaze_features for each in seen]), targets, np.ones(len(seen)))
    advice = " ".join(gaze.advice(seen, visit.area))
    if not gaze.is_usable:
        return Enrolled(None, "refused", advice, gaze.information)
    look = Look(np.array(faces), gaze.calibration, Timing(), alternatives=gaze.alternatives)
    return Enrolled(look, "good" if gaze.is_good else "usable", advice, gaze.information)


def attempts(
    enrolled: MeasuredVisit,
    look: Look | None,
    probes: Sequence[MeasuredVisit],
    repeats: int,
    seed: Sequence[int],
) -> Iterator[Attempt]:
    """Against every other visit. Without a look the owner is rejected, and strangers have nothing to try."""
    owner = enrolled.visit
    for (number, probe), repeat in itertools.product(enumerate(probes), range(repeats)):
        names = owner.person, probe.visit.person, owner.name, probe.visit.name
        if probe is enrolled or (look is None and probe.visit.person != owner.person):
            continue
        if look is None:
            yield Attempt(*names, False, 0)
        else:
            yield Attempt(*names, *log_in(look, probe, np.random.default_rng([*seed, number, repeat])))


def log_in(look: Look, probe: MeasuredVisit, rng: np.random.Generator) -> tuple[bool, int]:
    """Each dot is drawn from the visit's own places, and answered by a still of that place."""
    answers: dict[Dot, list[Sample]] = {}
    for still, sample in zip(probe.visit.stills, probe.samples, strict=True):
        answers.setdefault(still.dot, []).append(sample)
    login = Login([look], Display(probe.visit.area, dots=tuple(answers)), POLICY, choose_with(rng))
    ready = [each for each in probe.samples if each.embedding is not None] or probe.samples
    showing = coming = ready[rng.integers(len(ready))]
    now = changes_at = 0.0
    while login.outcome is None:
        showing = coming if now >= changes_at else showing
        if need := login.needs(now):
            login.see(replace(showing, time=now, embedding=showing.embedding if Need.FACE in need else None))
        for event in login.advance(now):
            if isinstance(event, Dot):
                coming, changes_at = answers[event][rng.integers(len(answers[event]))], now + REACTION_SECONDS
        now += FRAME_SECONDS
    jumps = login.outcome.details.get("jumps", 0)
    assert isinstance(jumps, int)
    return login.outcome.status is Status.MATCH, jumps
