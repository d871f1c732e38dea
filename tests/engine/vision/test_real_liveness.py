"""The liveness checks on real pictures, as far as those can exercise them."""

import itertools

import cv2
import numpy as np
import pytest

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.echo import Echo
from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.check import Sources
from gazekey.auth.liveness.prompt import PromptCheck
from gazekey.auth.liveness.reflection import Reflection
from gazekey.auth.liveness.relief import relief_share, shows_relief
from gazekey.auth.liveness.skin import SkinCheck
from gazekey.auth.palette import GREEN
from gazekey.auth.tints import Tints
from gazekey.common.sample import Need
from gazekey.vision.observer import Observer
from gazekey_eval.readers.video import read_frames

FPS, DELAY = 25, 0.08
LINEAR = (np.arange(256)[:, None, None] / 255) ** 2.2


@pytest.fixture(scope="module")
def clip(corpus):
    return [image for _, image in read_frames(corpus / "faces/clips/cap12_edit.mp4")]


def observe(networks, images, need):
    observer = Observer(networks)
    return [observer.observe(image, number / FPS, need) for number, image in enumerate(images)]


def with_relief(samples, enrolled=None):
    return [sample for end, sample in enumerate(samples) if shows_relief(samples[: end + 1], enrolled)]


def test_each_real_turn_shows_relief_against_the_first(clip, networks):
    stretches = (clip[start : start + 90 : 2] for start in range(400, 1000, 60))
    first, *turns = [
        samples
        for samples in (observe(networks, images, Need.GAZE | Need.RELIEF) for images in stretches)
        if any(sample.relief and abs(sample.relief.turned) >= 10 for sample in samples)
    ]
    assert len(turns) >= 5
    assert [bool(with_relief(samples, relief_share(first))) for samples in turns] == [True] * len(turns)


def test_a_real_head_shows_relief_only_when_it_turns(corpus, networks):
    frames = itertools.islice(read_frames(corpus / "webcam/clips/live.mp4"), 0, None, 3)
    samples = observe(networks, (image for _, image in frames), Need.GAZE | Need.RELIEF)
    assert min(abs(sample.relief.turned) for sample in with_relief(samples)) >= 4


def test_a_real_portrait_on_tilted_paper_shows_none(corpus, networks):
    for file in sorted(corpus.glob("faces/london/**/*.jpg"))[::12]:
        portrait = cv2.resize(cv2.imread(str(file)), (480, 480), interpolation=cv2.INTER_AREA)
        lens = np.array([[600, 0, 240], [0, 600, 240], [0, 0, 1.0]])

        def tilted(degrees, portrait=portrait, lens=lens):
            sheet = cv2.Rodrigues(np.radians([0.0, degrees, 0]))[0] * (1, 1, 0) + np.diag([0, 0, 1])
            return cv2.warpPerspective(portrait, lens @ sheet @ np.linalg.inv(lens), (480, 480))

        samples = observe(networks, map(tilted, range(0, 41, 5)), Need.GAZE | Need.RELIEF)
        assert any(sample.relief for sample in samples)
        assert not with_relief(samples), file


def echoes_in(networks, images, seed, *, lit=0.0, veil=0.0):
    """The picture's noise and motion are real; the screen's light is added."""
    tints, shown = Tints(choose_with(np.random.default_rng(seed))), []
    while (sent := max(tints.due, 0)) < len(images) / FPS:
        shown.append((sent, *tints.advance(sent)))

    def relit(number, image):
        now = next((tint for sent, tint in shown[::-1] if sent + DELAY <= number / FPS), GREEN)
        colour = (np.array(now[::-1]) / 255) ** 2.2
        table = 255 * (LINEAR * (1 + lit * colour) + veil * colour) ** (1 / 2.2)
        return cv2.LUT(image, table.round().clip(0, 255).astype(np.uint8))

    for sample in observe(networks, itertools.starmap(relit, enumerate(images)), Need.COLOUR):
        tints.see(sample)
    reflection = Reflection(tints, [Echo(DELAY, 1.0)])
    reflection.update(final=True)
    return Sources(reflection, None, None, None, None)


@pytest.mark.parametrize("start", range(0, 1200, 200))
def test_a_weak_screens_light_is_found_in_the_real_clip_and_a_veil_is_refused(clip, networks, start):
    images = clip[start : start + 4 * FPS]
    skin = echoes_in(networks, images, start, lit=0.04)
    assert PromptCheck(skin).answer() is SkinCheck(skin).answer() is Answer.PASSED
    glass = echoes_in(networks, images, start, veil=0.004)
    assert SkinCheck(glass).answer() is not Answer.PASSED
