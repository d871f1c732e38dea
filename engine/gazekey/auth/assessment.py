"""Makes a look from an enrolment's samples, and says how good it is and what to change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from gazekey.auth.challenge.calibration import Calibration
from gazekey.auth.challenge.targets import to_degrees
from gazekey.auth.challenge.timing import WINDOW, Timing, reaction, settled
from gazekey.auth.gaze_quality import GazeQuality
from gazekey.auth.identity import face_distance
from gazekey.auth.liveness.eye_depth import eye_depth
from gazekey.auth.liveness.light import LightCheck
from gazekey.auth.liveness.reflection import measure_echo
from gazekey.auth.liveness.relief import relief_share
from gazekey.auth.look import Look
from gazekey.auth.tints import Tints
from gazekey.common.arrays import Array
from gazekey.common.face_model import FACE_LIMITS
from gazekey.common.outcome import Outcome, Status
from gazekey.common.sample import GAZE_FEATURES, Sample
from gazekey.common.stimulus import Area, Dot, Hint

MIN_READINGS = 14
MIN_REACTIONS = 5
MIN_TURN_DEG = 3.5  # that counts as a pose
USABLE_DEPTH_ERROR_MM = 1.0  # a third of what a mask may add
# The direction that each hint asks for.
TURNS = {Hint.TURN_LEFT: (-1, 0), Hint.TURN_RIGHT: (1, 0), Hint.TURN_UP: (0, 1), Hint.TURN_DOWN: (0, -1)}
SIDEWAYS = (Hint.TURN_LEFT, Hint.TURN_RIGHT)


@dataclass
class Stage:
    dot: Dot
    hint: Hint
    start: float
    end: float
    samples: list[Sample] = field(default_factory=list)  # those with open eyes
    embedding: Array | None = None

    def features(self) -> Array:
        return np.reshape([np.asarray(sample.gaze_features) for sample in self.samples], (-1, GAZE_FEATURES))

    def readings(self) -> Iterator[tuple[Array, int]]:
        """The features and the track in the last two windows, by when the eyes have arrived."""
        for closes in (self.end - WINDOW, self.end):
            inside = np.array([closes - WINDOW <= sample.time < closes for sample in self.samples], bool)
            if (features := settled(self.features()[inside])) is not None:
                yield features, self.samples[inside.argmax()].track or 0


def assess(
    stages: Sequence[Stage], area: Area, tints: Tints, *, baselines: bool
) -> tuple[Look | None, Outcome]:
    samples = [sample for stage in stages for sample in stage.samples]
    readings = [(*reading, stage.dot) for stage in stages for reading in stage.readings()]
    frontal = [stage.embedding for stage in stages if not stage.hint and stage.embedding is not None]
    if len(readings) < MIN_READINGS or not frontal:
        return _refuse("The eyes were out of sight too often. Stay in view and add light.")
    faces = [stage.embedding for stage in stages if stage.embedding is not None]
    if max(face_distance(np.array(frontal), face) for face in faces) > FACE_LIMITS.stranger:
        return _refuse("More than one face was seen. Sit alone before the camera, and turn less far.")

    distance = float(np.median([sample.distance_mm for sample in samples]))
    features, tracks, dots = map(np.array, zip(*readings, strict=True))
    targets = to_degrees(dots, area, distance)
    gaze = GazeQuality.of(features, targets, tracks)
    reactions = np.array(list(_reactions(stages, gaze.calibration, area, distance)))
    turned, advice = _turned(stages), gaze.advice(samples, area)
    if not gaze.is_usable or len(reactions) < MIN_REACTIONS:
        return _refuse(" ".join(["The gaze could not be matched to the dot, so logins would fail.", *advice]))
    sideways = [sample for stage in stages if stage.hint in SIDEWAYS for sample in stage.samples]
    echo, depth = measure_echo(tints), eye_depth(sideways)
    if baselines and echo is None:
        return _refuse(LightCheck.advice)
    if baselines and not (depth and depth.error_mm <= USABLE_DEPTH_ERROR_MM):
        return _refuse("Turn your head further to the left and right when asked.")
    if len(turned) < len(TURNS):
        advice.append("Turn your head a little further when asked.")

    depth_mm = depth.mm if depth else None
    poses, timing = np.array([*frontal, *turned]), Timing.for_reactions(reactions)
    look = Look(
        poses,
        gaze.calibration,
        timing,
        echo,
        depth_mm,
        alternatives=gaze.alternatives,
        relief_share=relief_share(sideways),
    )
    quality = "good" if gaze.is_good and len(turned) == len(TURNS) else "usable"
    reaction_ms = round(1000 * float(np.median(reactions)))
    summary = (
        f"Enrolment was {quality}: gaze within {gaze.error_deg:.1f} degrees, "
        f"reaction {reaction_ms} ms, {1 + len(turned)} head poses."
    )
    message = " ".join([summary, *advice]) if quality == "usable" else summary
    details = {"error_deg": gaze.error_deg, "reaction_ms": reaction_ms, "poses": 1 + len(turned)}
    return look, Outcome(Status.OK, message, {"quality": quality, **details})


def resting_turn(stages: Sequence[Stage]) -> Array | None:
    turns = [sample.turn for stage in stages if not stage.hint for sample in stage.samples]
    return np.asarray(np.median(turns, axis=0)) if turns else None


def _refuse(reason: str) -> tuple[None, Outcome]:
    return None, Outcome(Status.POOR, f"Nothing was saved. {reason}")


def _reactions(
    stages: Sequence[Stage], calibration: Calibration, area: Area, distance: float
) -> Iterator[float]:
    for before, stage in pairwise(stages):
        origin, target = to_degrees(np.array([before.dot, stage.dot]), area, distance)
        time = np.array([sample.time - stage.start for sample in stage.samples])
        if (seconds := reaction(time, calibration.gaze(stage.features()), target - origin)) is not None:
            yield seconds


def _turned(stages: Sequence[Stage]) -> list[Array]:
    """The embeddings of the turns that were really made."""
    rest = resting_turn(stages)
    return [
        stage.embedding
        for stage in stages
        if stage.hint in TURNS
        and stage.embedding is not None
        and (stage.samples[-1].turn - rest) @ TURNS[stage.hint] >= MIN_TURN_DEG
    ]
