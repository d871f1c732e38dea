"""A webcam clip of somebody who follows the dot, with the true gaze beside it."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import simpy

from gazekey.common.arrays import Array
from gazekey.common.errors import GazekeyError
from gazekey.common.stimulus import Dot
from gazekey.models.catalogue import default_folder
from gazekey.models.networks import Networks
from gazekey.recordings.recording import Recording
from gazekey.recordings.write import write_recording
from gazekey_sim.eyes import SHUT_AT_CLOSURE, Process
from gazekey_sim.faces.model import Face, roster_face
from gazekey_sim.faces.portrait import portrait_face
from gazekey_sim.faces.relief import HEIGHT, WIDTH
from gazekey_sim.faces.render import Renderer
from gazekey_sim.people.person import Person
from gazekey_sim.people.saccade import pairs
from gazekey_sim.people.tasks import NO_DOT
from gazekey_sim.simulate.scenario import Video
from gazekey_sim.traits import Sitting, Traits
from gazekey_sim.video.screen import Screen
from gazekey_sim.video.webcam import Webcam

DOT_SECONDS = 0.7


def faces_for(portraits: Sequence[Path], first_person: int) -> Callable[[int], Face]:
    """Portraits are measured at once, so that a bad one is refused before any work."""
    networks = functools.cache(lambda: Networks(default_folder()))
    own = {person: portrait_face(networks(), file) for person, file in enumerate(portraits, first_person)}
    return functools.lru_cache(1)(lambda person: own.get(person) or roster_face(person))


def write_clip(path: Path, video: Video, traits: Traits, face: Face, seed: Sequence[int]) -> None:
    """The file's rate is constant, so a dropped frame shows as the one before."""
    for_sitting, for_dots, for_person, for_camera = np.random.default_rng(seed).spawn(4)
    screen, sitting = Screen(simpy.Environment()), Sitting.draw(for_sitting)
    light = replace(sitting.light, level=video.light_level or sitting.light.level)
    person, renderer = (
        Person(screen, traits, replace(sitting, light=light), for_person),
        Renderer(face, light),
    )
    camera = Webcam(
        screen.env, lambda: renderer.draw(person.posture()), light.level, for_camera, video.fps, video.webcam
    )
    screen.env.process(_show_dots(screen, for_dots))
    writer = cv2.VideoWriter(str(path.resolve()), cv2.VideoWriter.fourcc(*"MJPG"), video.fps, (WIDTH, HEIGHT))
    if not writer.isOpened():
        raise GazekeyError(f"{path} cannot be written.")
    first, image = camera.read(np.inf)
    time = np.arange(round(video.seconds * video.fps)) / video.fps
    for each in time:
        assert image is not None
        writer.write(image)
        newer = camera.read(first + each + 1.001 / video.fps).image
        image = image if newer is None else newer
    writer.release()
    write_recording(
        path.with_suffix(".truth.csv"),
        _truth(person, screen, sitting, time, first - video.webcam.delay_seconds),
    )


def _show_dots(screen: Screen, rng: np.random.Generator) -> Process:
    while True:
        screen.show(Dot(*rng.uniform(-1, 1, 2).tolist()))
        yield screen.env.timeout(DOT_SECONDS)


def _truth(person: Person, screen: Screen, sitting: Sitting, time: Array, start: float) -> Recording:
    exposed = start + time
    gaze, closure = person.eyes.trace(exposed)
    gaze[closure > SHUT_AT_CLOSURE] = NO_DOT
    shown, dots = zip(*screen.history, strict=True)
    places = np.array([NO_DOT, *(screen.degrees(dot, sitting.position[2]) for dot in dots)])
    return Recording(time, pairs(gaze)[:, None], target=pairs(places[np.searchsorted(shown, exposed)]))
