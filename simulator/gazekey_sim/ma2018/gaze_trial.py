"""Whether iTracker would read the default login's jumps better than the default does."""

import numpy as np

from gazekey.auth.challenge.targets import DOTS, to_degrees
from gazekey.common.arrays import Array
from gazekey.common.sample import Need
from gazekey.common.stimulus import Dot
from gazekey.ma2018.route import FPS
from gazekey.ma2018.streams import StreamedSample, StreamingObserver, Streams
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey_sim.actors import genuine
from gazekey_sim.visit import Visit

READERS = ("The default", "iTracker", "Their mean")
ENROLMENT_FPS = 15
JUMPS, FRAMES_A_JUMP, READ_FRAMES = 10, 14, 4


def errors_deg(person: int, networks: Networks, streams: Streams) -> Array | None:
    """For each reader, on a second visit. The visit's offset is taken out, since a login learns it."""
    look, _ = Visit(genuine, person, [0], fps=ENROLMENT_FPS).enrol(Observer(networks))
    if look is None:
        return None
    visit, observer, misses = Visit(genuine, person, [1], fps=FPS), StreamingObserver(networks, streams), []
    for dot in np.random.default_rng(person).choice(DOTS, JUMPS):
        visit.screen.show(Dot(*dot))
        gaze = []
        for left in reversed(range(FRAMES_A_JUMP)):
            time, image = visit.camera.read(np.inf)
            assert image is not None
            sample = observer.observe(
                image, time, Need.GAZE | Need.STREAMS if left < READ_FRAMES else Need.TRACK
            )
            if isinstance(sample, StreamedSample) and sample.reading and sample.gaze_features is not None:
                learned = np.degrees(10 * sample.reading.gaze_cm / sample.distance_mm)
                both = np.array([look.calibration.gaze(sample.gaze_features), learned])
                gaze.append(
                    [*both, both.mean(axis=0)] - to_degrees(dot, visit.screen.area, sample.distance_mm)
                )
        misses += [np.median(gaze, axis=0)] if gaze else []
    return (
        np.asarray(np.linalg.norm(misses - np.mean(misses, axis=0), axis=2).mean(axis=0)) if misses else None
    )
