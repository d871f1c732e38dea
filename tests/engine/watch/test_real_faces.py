"""The watch on real webcam pictures. With `-m slow -s` it prints its figures."""

import functools
import itertools
import math
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from gazekey.auth.identity import nearest_face
from gazekey.auth.policy import LEVELS, STANDARD
from gazekey.common.sample import Need
from gazekey.common.stimulus import NO_VEIL
from gazekey.common.watch_state import State
from gazekey.vision.head import Head
from gazekey.vision.observer import Observer
from gazekey.vision.track import FaceTracker
from gazekey.watch.actions import CheckFace, CheckLight
from gazekey.watch.face_watch import FPS, FaceWatch
from gazekey.watch.life_signs import LifeSigns
from gazekey.watch.proofs import VEIL_OPACITIES, Proofs
from gazekey.watch.results import FaceSeen
from gazekey_eval.readers.video import read_frames
from gazekey_sim.trials.watch import VirtualWatch
from gazekey_sim.video.developing import Developer
from gazekey_sim.video.webcam_model import WebcamModel
from support.eyes import LOOK

LIVE, REPLAY, WEBCAM = "webcam/clips/live.mp4", "webcam/clips/replay.mp4", "faces/clips/cap12_edit.mp4"
STILLS_APART_SECONDS = 2.5  # assumed: the set has no times
LINEAR = (np.arange(256)[:, None, None] / 255) ** 2.2


class Sitter:
    """Ignores the bell."""

    def hear_warning(self, now):
        pass

    def key_time(self, now, deadline):
        return math.inf


class Filmed(Sitter):
    """`picture_at` gives what the camera shows at a time, and `lit` adds a veil's light to it."""

    def __init__(self, networks, look, picture_at, policy=STANDARD, lit=lambda picture, veil: picture):
        rng = np.random.default_rng(0)
        self.face = FaceWatch(networks, [look], policy.face_threshold, lambda count: int(rng.integers(count)))
        self.seen, self._picture_at, self._lit = [], picture_at, lit

    def use_camera(self, now, action):
        if isinstance(action, CheckFace):
            self.seen.append(self.face.check(action, self._picture_at(now), now))
            return self.seen[-1], now
        self._now, self._veils = now, [NO_VEIL] * 3  # each shows two frames late
        return self.face.check_light(action, self._read, self._show), self._now

    def _read(self):
        self._now += 1 / FPS
        self._veils.append(self._veils[-1])
        return self._lit(self._picture_at(self._now), self._veils[-3]), self._now

    def _show(self, veil):
        self._veils[-1] = veil


def tinted(share, grey, *, as_glass=False):
    """Simulated: a screen of that grey gives `share` of the light. Skin scales it, and glass adds it."""

    def lit(picture, veil):
        screen = ((grey + veil.opacity * (np.array(veil[2::-1]) - grey)) / 255) ** 2.2
        linear = (
            LINEAR + share * screen
            if as_glass
            else LINEAR * (1 + share * screen) / (1 + share * (grey / 255) ** 2.2)
        )
        table = 255 * linear ** (1 / 2.2) + np.random.default_rng(int(picture[::9, ::9].sum())).uniform(
            0, 1, linear.shape
        )
        return cv2.LUT(picture, table.clip(0, 255).astype(np.uint8))

    return lit


def observe(networks, picture):
    return Observer(networks).observe(picture, 0, Need.FACE)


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
    return Developer(WebcamModel(), level, rng).develop(moved, 1.0, np.ones(3))


PHOTOS = {
    "frozen": lambda picture, rng: picture,
    "waved": lambda picture, rng: as_photo(picture, rng, degrees=4, blur=7),
    "held, dim": lambda picture, rng: as_photo(picture, rng, degrees=1, level=0.4),
}


class Clip:
    def __init__(self, file, networks):
        self.times, self._frames = zip(*itertools.islice(read_frames(file), 0, None, 2), strict=True)
        self.seconds = self.times[-1]
        self.look = look_of([observe(networks, self.at(now)) for now in np.arange(0, 2, 0.25)])

    def at(self, now):
        """Past its end it plays to and fro."""
        return self._frames[
            np.searchsorted(self.times, abs((now + self.seconds) % (2 * self.seconds) - self.seconds))
        ]


@pytest.fixture(scope="module")
def clip(corpus, networks):
    return functools.cache(lambda name: Clip(corpus / name, networks))


@pytest.fixture(scope="module")
def stills(corpus):
    files = sorted((corpus / "webcam/dots").glob("*.jpg"))
    return {visit: list(group) for visit, group in itertools.groupby(files, lambda file: file.stem[:-4])}


def signs_in(networks, pictures):
    """Whether the eyes moved, and the nose, in each."""
    signs, found = LifeSigns(), []
    for number, picture in enumerate(pictures):
        face, time = FaceTracker(networks).follow(picture, 0), number * STILLS_APART_SECONDS
        found.append((signs.eyes_moved(face, time), signs.has_relief(face, time, Head.of(face.mesh).turn)))
    return np.array(found)


def test_real_faces_give_both_signs_of_life_and_a_photo_of_them_gives_none(stills, networks):
    rng, pictures = np.random.default_rng(0), [cv2.imread(str(file)) for file in stills["d_1"][:10]]
    assert signs_in(networks, pictures).any(axis=0).all()
    for name, show in PHOTOS.items():
        assert not signs_in(networks, (show(pictures[0], rng) for _ in range(8))).any(), name


@pytest.mark.slow
def test_men_who_sit_at_a_screen_show_relief(stills, networks):
    reliefs = [signs_in(networks, map(cv2.imread, map(str, files)))[:, 1] for files in stills.values()]
    first = sorted(int(each.argmax()) + 1 if each.any() else math.inf for each in reliefs)
    print(f"\nthe still that first showed relief, in each visit: {first}")
    assert np.median(first) * STILLS_APART_SECONDS < 15


@pytest.mark.slow
def test_owners_are_recognised_and_strangers_locked_out(stills, networks):
    """Each visit is enrolled in turn, and every other one is shown. Only the face's distance is judged."""
    visits = {name: [observe(networks, cv2.imread(str(file))) for file in stills[name]] for name in stills}
    for security, policy in LEVELS.items():
        owners, strangers, own, others = Counter(), [], [], []
        for (enrolled, first), (shown, samples) in itertools.permutations(visits.items(), 2):
            distances = [nearest_face([look_of(first)], sample.embedding) for sample in samples]

            def use_camera(now, action, distances=distances):
                distance = distances[int(now / STILLS_APART_SECONDS)] if action.identify else None
                return FaceSeen(True, 1, distance=distance, eyes_moved=True, has_relief=True), now

            watch, sitter = VirtualWatch(policy, camera=True), Sitter()
            sitter.use_camera = use_camera
            watch.run(sitter, len(samples) * STILLS_APART_SECONDS)
            if enrolled[0] == shown[0]:
                owners.update(["sessions", *watch.counts])
                own += distances
            else:
                strangers.append(watch.now)
                others += distances
        print(
            f"\n{security}: owners {dict(owners)}; {len(strangers)} strangers out by {max(strangers):.1f} s;"
        )
        print(f"farthest owner {max(own):.3f}, nearest stranger {min(others):.3f}")
        assert list(owners) == ["sessions"]
        assert max(strangers) < 8


@pytest.mark.slow
@pytest.mark.parametrize(("security", "light"), [("standard", 1), ("strict", 1), ("standard", 0.4)])
@pytest.mark.parametrize("name", [LIVE, WEBCAM])
def test_a_living_face_raises_no_doubt(clip, networks, name, security, light):
    rng, film, policy = np.random.default_rng(0), clip(name), LEVELS[security]
    picture_at = film.at if light == 1 else lambda now: as_photo(film.at(now), rng, degrees=0, level=light)
    watch, sitter = VirtualWatch(policy, camera=True), Filmed(networks, film.look, picture_at, policy)
    watch.run(sitter, film.seconds)
    assert (watch.counts, watch.veils) == ({}, 0)
    assert not any(seen.broke for seen in sitter.seen)


@pytest.mark.slow
def test_the_stillest_clip_gives_the_signal_level_its_signs(clip, networks):
    from gazekey_sim.trials.signal_desk import REAL_EYES, REAL_RELIEF

    film = clip(WEBCAM)
    sitter = Filmed(networks, film.look, film.at)
    for now in np.arange(0, film.seconds, 0.25):
        sitter.use_camera(now, CheckFace(eyes=True, relief=True))
    eyes, relief = np.mean([(seen.eyes_moved, seen.has_relief) for seen in sitter.seen], axis=0)
    longest = np.diff(np.flatnonzero([True, *(seen.has_relief for seen in sitter.seen), True])).max() / 4
    print(f"\nin a frame: eyes {eyes:.3f}, relief {relief:.3f}; at most {longest} s without relief")
    assert eyes >= REAL_EYES
    assert relief >= REAL_RELIEF


@pytest.mark.slow
def test_a_head_is_followed_behind_a_hand_and_not_once_it_has_gone(clip, networks):
    film = clip(WEBCAM)
    mesh = FaceTracker(networks).follow(film.at(4), 0).mesh
    (left, top), (right, bottom) = mesh[:, :2].min(axis=0).astype(int), mesh[:, :2].max(axis=0).astype(int)

    def picture_at(now):
        picture = film.at(now).copy()
        if 4 <= now < 12:
            picture[top:bottom, left:right] = cv2.blur(picture, (41, 41))[top:bottom, left:right]
        if now >= 16:
            picture[:, left - 40 : right + 40] = picture[:, right + 60, None]
        return picture

    sitter = Filmed(networks, film.look, picture_at)
    VirtualWatch(STANDARD, camera=True).run(sitter, 18)
    assert sum(seen.track is None for seen in sitter.seen[16:48]) > 16
    assert all(seen.present and not seen.broke for seen in sitter.seen[:64])
    assert not any(seen.present for seen in sitter.seen[64:])


def locked_after(networks, look, picture_at, start=0.0, **more):
    watch = VirtualWatch(STANDARD, camera=True)
    is_locked = watch.run(Filmed(networks, look, picture_at, **more), start + 90) is State.LOCK
    return round(watch.now - start, 1) if is_locked else math.inf


@pytest.mark.slow
def test_a_film_on_a_monitor_is_locked_out(clip, networks):
    live, replay = clip(LIVE), clip(REPLAY)

    def raised_at(start):
        def picture_at(now):
            rows = round(np.clip((now - start) / 0.5, 0, 1) * len(film := replay.at(now)))
            return np.vstack([live.at(now)[: len(film) - rows], film[:rows]])

        return picture_at

    raised = [locked_after(networks, live.look, raised_at(start), start) for start in (3, 6, 10, 18)]
    looped = [
        locked_after(networks, each.look, lambda now, f=each: f.at(now % f.seconds))
        for each in (live, replay)
    ]
    print(f"\nraised before the living man: locked after {raised} s; looped from the start: {looped} s")
    assert max(raised + looped) < 60


@pytest.mark.slow
@pytest.mark.parametrize("kind", PHOTOS)
def test_a_photo_of_the_owner_is_locked_out(stills, clip, networks, kind):
    """It is there from the start, and answers the light as paper does."""
    rng, seconds = np.random.default_rng(1), []
    pictures = [cv2.imread(str(stills[visit][10])) for visit in ("a_3", "c_9", "d_15")]
    for picture in (*pictures, clip(LIVE).at(1), clip(WEBCAM).at(1)):
        look, show = look_of([observe(networks, picture)]), functools.partial(PHOTOS[kind], picture, rng)
        seconds.append(locked_after(networks, look, lambda now, show=show: show(), lit=tinted(0.3, 235)))
    print(f"\n{kind}: locked after {seconds} s")
    assert max(seconds) < 45


@pytest.mark.slow
@pytest.mark.parametrize(
    ("share", "grey", "as_glass"),
    [(0.15, 235, False), (0.15, 35, False), (0.04, 235, False), (0.04, 235, True)],
)
def test_the_light_shows_on_real_faces_and_not_in_glass_before_them(clip, networks, share, grey, as_glass):
    veils = []
    for name, start in [(LIVE, 0), (LIVE, 16), *((WEBCAM, start) for start in range(0, 48, 8))]:
        film, proofs, count = clip(name), Proofs(), 0
        sitter = Filmed(networks, film.look, film.at, lit=tinted(share, grey, as_glass=as_glass))
        proofs.note_break()
        while count < len(VEIL_OPACITIES) and not proofs.is_lit:
            sitter.use_camera(start, CheckFace())
            seen, start = sitter.use_camera(start, CheckLight(VEIL_OPACITIES[count]))
            if seen.evidence is not None:
                proofs.see_light(start, seen.evidence)
                count += 1
        veils.append(count if proofs.is_lit else 0)
    print(f"\nshare {share}, grey {grey}, glass {as_glass}: answered at veil {veils}")
    assert not any(veils) if as_glass else np.count_nonzero(veils) >= (7 if share > 0.1 else 1)
