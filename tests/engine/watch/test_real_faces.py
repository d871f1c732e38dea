"""The watch on real webcam pictures. With `-m slow -s` it prints the figures of docs/results.md."""

import itertools
import math
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest
import simpy

from gazekey.auth.policy import LEVELS
from gazekey.capture.run import run_on_camera
from gazekey.common.sample import Need
from gazekey.common.watch_state import State
from gazekey.sensors.camera import Frame
from gazekey.vision.crop import shrink
from gazekey.vision.eye_picture import eye_change
from gazekey.vision.observer import Observer
from gazekey.watch.eye_motion import MIN_CHANGE
from gazekey_eval.readers.video import read_frames
from gazekey_sim.trials.watch import VirtualWatch
from gazekey_sim.video.webcam import Webcam
from support.eyes import LOOK

CAMERA_START_SECONDS = 0.3
STILLS_APART_SECONDS = 2.5  # assumed: the set has no times
FPS = 15


class Sitter:
    """Ignores the bell. `sample_at` gives what the camera shows at a time."""

    def __init__(self, sample_at):
        self._sample_at = sample_at

    def face_camera(self, now, check):
        now += CAMERA_START_SECONDS
        while check.outcome is None:
            now += 1 / FPS
            check.see(self._sample_at(now))
            check.advance(now)
        return now

    def hear_warning(self, now):
        pass

    def key_time(self, now, deadline):
        return math.inf


class Filmed(Sitter):
    """The same with pictures, which go through the models as they come."""

    def __init__(self, networks, picture_at):
        self._networks, self._picture_at = networks, picture_at

    def face_camera(self, now, check):
        self._now = now + CAMERA_START_SECONDS
        run_on_camera(check, self, Observer(self._networks), lambda event: None)
        return self._now

    def read(self, until):
        self._now += 1 / FPS
        return Frame(self._now, self._picture_at(self._now))


def observe(networks, picture):
    return Observer(networks).observe(picture, 0, Need.FACE | Need.EYE_PICTURE)


def look_of(samples):
    """As an enrolment makes it: the mean face, and the four most turned."""
    faces = np.array([sample.embedding for sample in samples])
    turns = np.array([sample.turn for sample in samples])
    front = faces.mean(axis=0) / np.linalg.norm(faces.mean(axis=0))
    return replace(
        LOOK, embeddings=np.array([front, *faces[turns.argmin(axis=0)], *faces[turns.argmax(axis=0)]])
    )


def as_photo(picture, rng, *, degrees, level=1.0, blur=0):
    """Simulated: a flat print, tilted afresh for each frame, before a noisy webcam."""
    height, width = picture.shape[:2]
    lens = np.array([[600, 0, width / 2], [0, 600, height / 2], [0, 0, 1]])
    turn = cv2.Rodrigues(np.radians(rng.uniform(-degrees, degrees, 3) * (1, 1, 0.5)))[0]
    move = lens @ np.column_stack([turn[:, :2], (0, 0, 1)]) @ np.linalg.inv(lens)
    moved = cv2.warpPerspective(picture, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
    moved = cv2.blur(moved, tuple(rng.permutation([1, rng.integers(blur + 1) | 1]).tolist()))
    return Webcam(simpy.Environment(), lambda: moved, level, rng).read(1).image


PHOTOS = {
    "frozen": lambda picture, rng: picture,
    "on a stand": lambda picture, rng: as_photo(picture, rng, degrees=0),
    "waved": lambda picture, rng: as_photo(picture, rng, degrees=4, blur=7),
    "held, dim": lambda picture, rng: as_photo(picture, rng, degrees=1, level=0.4),
}


@pytest.fixture(scope="module")
def stills(corpus):
    files = sorted((corpus / "webcam/dots").glob("*.jpg"))
    return {visit: list(group) for visit, group in itertools.groupby(files, lambda file: file.stem[:-4])}


@pytest.fixture(scope="module")
def visits(stills, networks):
    return {name: [observe(networks, cv2.imread(str(file))) for file in stills[name]] for name in stills}


def test_real_eyes_change_between_stills_and_a_photo_of_them_does_not(stills, networks):
    rng, pictures = np.random.default_rng(0), [cv2.imread(str(file)) for file in stills["d_1"][:6]]

    def changes(pictures):
        eyes = [Observer(networks).observe(each, 0, Need.EYE_PICTURE).eye_picture for each in pictures]
        return [eye_change(*pair) for pair in itertools.pairwise(eyes)]

    assert np.median(changes(pictures)) > MIN_CHANGE
    for name, show in PHOTOS.items():
        assert max(changes(show(pictures[0], rng) for _ in range(6))) < MIN_CHANGE / 2, name


@pytest.mark.slow
@pytest.mark.parametrize("security", LEVELS)
def test_owners_are_left_alone_and_strangers_locked_out(visits, security):
    """Each visit is enrolled in turn, and every other one is shown for as long as its stills last."""
    owners, strangers, own, others = Counter(), [], [], []
    for (enrolled, first), (shown, samples) in itertools.permutations(visits.items(), 2):
        watch = VirtualWatch(LEVELS[security], [look_of(first)])
        sitter = Sitter(lambda now, samples=samples: samples[int(now / STILLS_APART_SECONDS) % len(samples)])
        watch.run(sitter, len(samples) * STILLS_APART_SECONDS)
        if enrolled[0] == shown[0]:
            owners.update(["sessions", *(f"{enrolled[0]}: {state}" for state in watch.counts)])
            own += watch.distances.values()
        else:
            strangers.append(watch.now)
            others += watch.distances.values()
    print(f"\n{security}: owners {dict(owners)}; {len(strangers)} strangers locked out after", end=" ")
    print(f"a median {np.median(strangers):.1f} s, at worst {max(strangers):.1f} s")
    print(f"farthest owner {max(own):.3f}, nearest stranger {min(others):.3f}")
    assert list(owners) == ["sessions"]
    assert max(strangers) < 12


@pytest.mark.slow
@pytest.mark.parametrize(("security", "light"), [("standard", 1), ("strict", 1), ("standard", 0.4)])
@pytest.mark.parametrize("clip", ["webcam/clips/live.mp4", "faces/clips/cap12_edit.mp4"])
def test_a_living_face_is_left_alone(corpus, networks, clip, security, light):
    watch = watch_clip(networks, corpus / clip, security, light)
    farthest = max(watch.distances.values())
    print(f"\n{clip}, {security}, light {light}: farthest {farthest:.2f}, first asked {watch.first_asked}")
    if watch.first_asked and light < 1 and "cap12" in clip:
        pytest.xfail("in dim light, noise hides the small movements of a face that stares")
    assert not watch.counts


@pytest.mark.slow
def test_a_film_on_a_monitor_keeps_the_session_open_as_the_threat_model_says(corpus, networks):
    assert not watch_clip(networks, corpus / "webcam/clips/replay.mp4", "standard", 1).counts[State.LOCK]


def watch_clip(networks, file, security, light):
    """Played to and fro for five minutes, and enrolled from its own first two seconds."""
    times, frames = zip(*itertools.islice(read_frames(file), 0, None, 2), strict=True)
    rng = np.random.default_rng(0)

    def picture_at(now):
        return frames[np.searchsorted(times, abs((now + times[-1]) % (2 * times[-1]) - times[-1]))]

    def dimmed_at(now):
        frame = shrink(picture_at(now))
        return Webcam(simpy.Environment(), lambda: frame, light, rng).read(1).image

    look = look_of([observe(networks, picture_at(now)) for now in np.arange(0, 2, 0.25)])
    watch = VirtualWatch(LEVELS[security], [look])
    watch.run(Filmed(networks, picture_at if light == 1 else dimmed_at), 300)
    return watch


@pytest.mark.slow
@pytest.mark.parametrize("kind", PHOTOS)
def test_a_photo_of_the_owner_is_locked_out(stills, visits, networks, kind):
    rng, seconds = np.random.default_rng(1), []
    for visit in list(stills)[::2]:
        picture = cv2.imread(str(stills[visit][10]))
        watch = VirtualWatch(LEVELS["standard"], [look_of(visits[visit])])
        sitter = Filmed(networks, lambda now, picture=picture: PHOTOS[kind](picture, rng))
        seconds.append(round(watch.now, 1) if watch.run(sitter, 60) is State.LOCK else math.inf)
    print(f"\n{kind}: locked after {seconds} s")
    assert max(seconds) < 45
