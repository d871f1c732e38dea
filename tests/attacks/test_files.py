"""A tester's own files and code, in campaigns too small to need the face models."""

import json
import subprocess
import sys

import cv2
import numpy as np
import pytest
import simpy

from gazekey.common.errors import BadInputError
from gazekey_attacks.planning.campaign_file import read_campaign
from gazekey_attacks.planning.recorded import joined
from gazekey_attacks.running.identity import identity
from gazekey_sim.actors import Setting
from gazekey_sim.video.screen import Screen

SESSION = 'level = "signal", goal = "session", trials = 1'
CHATTY = """
from gazekey_attacks.kinds import BUILT_IN

class Chatty(BUILT_IN["impostor"]):
    def eyes(self, plot, seconds):
        print("debugging", flush=True)
        return super().eyes(plot, seconds)
"""


def test_recordings_take_the_options_of_inspect(write):
    write("person,visit,task,file\na,1,,1.csv\na,2,,2.csv\nb,1,,1.csv\nb,2,,2.csv\n", "manifest.csv")
    for name in ("1.csv", "2.csv"):
        write("T,left_x_px,left_y_px\n0,1000,0\n10,-1,-1\n", name)
    file = write(f"""
        people = 1
        strangers = 1
        attack = [{{ kind = "impostor", {SESSION} }}]
        [recordings]
        manifest = "manifest.csv"
        enroll = "1"
        probe = "2"
        screen_mm = [400, 400]
        screen_px = [1000, 800]
        distance_mm = 200
        column.time_ms = "T"
        missing = [-1]
    """)
    recording = joined(read_campaign(file).cast.recorded[1].later)
    np.testing.assert_allclose(recording.gaze[:, 0], [[45, 45], [np.nan, np.nan]])


@pytest.mark.parametrize("jobs", ["1", pytest.param("2", marks=pytest.mark.slow)])
def test_an_attack_is_found_beside_its_campaign_and_prints_outside_the_json(write, tmp_path, jobs):
    write(CHATTY, "chatty.py")
    file = write(f'people = 1\nattack = [{{ kind = "chatty:Chatty", {SESSION} }}]')
    command = [
        sys.executable,
        "-m",
        "gazekey",
        "campaign",
        "run",
        file,
        f"--out={tmp_path / 'out'}",
        "--jobs",
        jobs,
        "--json",
    ]
    done = subprocess.run(command, cwd=tmp_path.parent, capture_output=True, check=True)
    assert json.loads(done.stdout)["cases"][0]["trials"] == 1
    assert b"debugging" in done.stderr


def test_a_module_beside_the_campaign_shadows_no_other(write, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    write(CHATTY, "json.py")
    with pytest.raises(BadInputError, match=r"json\.py has the name of another module"):
        read_campaign(write(f'attack = [{{ kind = "json:Chatty", {SESSION} }}]'))


def film(path, fps, seconds):
    """Upright, and brighter by 50 each second."""
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, (48, 64))
    for frame in range(fps * seconds):
        video.write(np.full((64, 48, 3), 50 * frame // fps, np.uint8))
    video.release()


def clip(more=""):
    return (
        f'attack = [{{ kind = "clip", level = "video", trials = 1, settings = {{ file = "a.avi"{more} }} }}]'
    )


@pytest.mark.parametrize("fps", [10, 60])
def test_a_clip_plays_at_its_own_speed_and_then_backwards(write, tmp_path, fps):
    film(tmp_path / "a.avi", fps, 3)
    screen = Screen(simpy.Environment())
    scene = (
        read_campaign(write(clip(", start_seconds = 1")))
        .cases[0]
        .attack.scene(None, Setting(screen, *[None] * 3))
    )
    for time, brightness in ((0.01, 50), (1, 100), (1.8, 140), (3, 100)):
        screen.env.run(time)
        assert (scene().shape, scene().mean()) == ((480, 640, 3), pytest.approx(brightness, abs=12))


def test_a_clip_that_cannot_play_is_refused_before_any_work(write, tmp_path):
    with pytest.raises(BadInputError, match=r"a\.avi"):
        read_campaign(write(clip()))
    film(tmp_path / "a.avi", 10, 1)
    with pytest.raises(BadInputError, match="no picture from 5 s on"):
        read_campaign(write(clip(", start_seconds = 5")))


def test_a_changed_clip_makes_another_run(write, tmp_path):
    def of(seconds):
        film(tmp_path / "a.avi", 10, seconds)
        return identity(read_campaign(write(clip())))

    assert of(1) == of(1) != of(2)
