"""A tester's own files and code, in campaigns too small to need the face models."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from gazekey_attacks.planning.campaign_file import read_campaign
from gazekey_attacks.planning.recorded import joined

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
def test_what_an_attack_prints_stays_out_of_the_json(write, tmp_path, jobs):
    write(CHATTY, "chatty.py")
    file = write(f'people = 1\nattack = [{{ kind = "chatty:Chatty", {SESSION} }}]')
    command = [
        sys.executable,
        "-m",
        "gazekey",
        "campaign",
        "run",
        file,
        "--out=out",
        "--jobs",
        jobs,
        "--json",
    ]
    paths = {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | paths, capture_output=True, check=True)
    assert json.loads(done.stdout)["cases"][0]["trials"] == 1
    assert b"debugging" in done.stderr
