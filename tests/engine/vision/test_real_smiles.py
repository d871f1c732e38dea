"""The smile's measure on real faces. No real smile here was made at a login, or with feedback."""

import cv2

from gazekey.auth.smile_meter import SMOOTHED_FRAMES, SmileMeter
from gazekey.common.sample import Need
from gazekey.vision.observer import Observer
from gazekey_eval.readers.video import read_frames

FPS = 25


def share_of_smile(networks, *runs):
    """Each run of pictures gets a new track, since two photographs do not line up as frames do."""
    meter, frame = SmileMeter(), 0
    for images in runs:
        observer = Observer(networks)
        for image in images:
            meter.see(observer.observe(image, frame / FPS, Need.TRACK))
            frame += 1
    return meter.share


def portrait(file):
    return cv2.resize(cv2.imread(str(file)), (480, 480), interpolation=cv2.INTER_AREA)


def test_most_polite_smiles_pass_at_the_first_try(corpus, networks):
    passed = [
        share_of_smile(
            networks,
            [portrait(file)] * SMOOTHED_FRAMES,
            [portrait(str(file).replace("neutral", "smiling"))] * SMOOTHED_FRAMES,
        )
        >= 1
        for file in sorted(corpus.glob("faces/london/*_neutral.jpg"))
    ]
    print(f"Smiles that pass: {sum(passed)} of {len(passed)}")
    assert sum(passed) >= 50


def test_the_webcam_clips_smile_passes_and_its_turns_do_not(corpus, networks):
    clip = [image for _, image in read_frames(corpus / "faces/clips/cap12_edit.mp4")]
    assert share_of_smile(networks, clip[150:210]) >= 1
    for start in (480, 660, 940):
        assert share_of_smile(networks, clip[start : start + 90]) < 1, start
