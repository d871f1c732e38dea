import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from gazekey.cli import main
from gazekey_eval.readers.manifest import read_manifest
from gazekey_eval.readers.read import read_recording
from gazekey_eval.readers.video import read_video
from gazekey_sim.simulate.scenario import BUILT_IN


def run(*words):
    return CliRunner().invoke(main, [*map(str, words), "--json"], catch_exceptions=False)


def facts(*words):
    result = run(*words)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def simulate(tmp_path):
    def simulate(text, *options, out="out", through=facts):
        (tmp_path / "mine.toml").write_text(text)
        return through("simulate", tmp_path / "mine.toml", "--out", tmp_path / out, *options)

    return simulate


def test_the_evaluations_and_inspect_read_the_recordings(simulate, tmp_path):
    made = simulate('people = 3\nseconds = 25\ntasks = ["reading", "dots"]\ntracker.rate_hz = 250')
    assert (made["simulated"], made["files"], made["videos"]) == (True, 12, None)
    seen = facts("inspect", tmp_path / "out/0_d1s1_reading.csv.gz")
    assert (seen["samples"], seen["eyes"], round(seen["rate_hz"])) == (6250, 2, 250)
    visits = "--enroll", "d1s1:reading", "--probe", "d2s1:reading", "--scores", tmp_path / "scores.csv"
    assert facts("evaluate", "continuous", made["manifest"], *visits)["eer"] < 0.2
    fresh = facts("evaluate", "freshness", made["manifest"], "--replays", 50)
    assert (fresh["attempts"], fresh["false_reject_rate"], fresh["replay_accepts"]) == (6, 0, 0)


def test_the_seed_alone_decides_the_files(simulate, tmp_path):
    for out, options in (("file", []), ("same", ["--seed", 5]), ("other", ["--seed", 6])):
        simulate("seed = 5\npeople = 1\nseconds = 2", *options, out=out)
    first, same, other = (
        (tmp_path / out / "0_d1s1_reading.csv.gz").read_bytes() for out in ("file", "same", "other")
    )
    assert first == same != other


def test_the_truth_of_a_takeover_is_kept_out_of_the_recording(simulate, tmp_path):
    simulate("people = 1\nseconds = 5\ntakeover_seconds = 2")
    with (tmp_path / "out/stints.csv").open() as file:
        rows = [(row["visit"], float(row["start_s"]), row["seated"]) for row in csv.DictReader(file)]
    assert rows == [("d1s1", 0, "0"), ("d2s1", 0, "0"), ("d2s1", 2, "1")]


def test_long_work_is_cut_into_files_that_follow_each_other(simulate, tmp_path):
    simulate('people = 1\ndays = 1\ntasks = ["work"]\nseconds = 900\ntracker.rate_hz = 30')
    parts = [read_recording(entry.file) for entry in read_manifest(tmp_path / "out/manifest.csv")]
    assert len(parts) == 2
    assert np.allclose(np.concatenate([part.time for part in parts]), np.arange(27_000) / 30, atol=1e-5)


def test_clips_show_the_right_face_and_the_true_gaze(simulate, tmp_path, models):
    made = simulate("people = 2\nseconds = 1\nvideo = { seconds = 2, fps = 10, webcam.dropped = 0.1 }")
    visits = "--enroll", "d1s1", "--probe", "d2s1", "--scores", tmp_path / "scores.csv"
    faces = facts("evaluate", "faces", made["videos"], *visits)
    assert (faces["genuine_trials"], faces["false_rejects"], faces["false_accepts"]) == (2, 0, 0)
    clip = tmp_path / "out/0_d1s1_webcam.avi"
    measured, true = read_video(clip), read_recording(clip.with_suffix(".truth.csv"))
    assert measured.time == pytest.approx(true.time)
    miss = measured.gaze[:, 0, 0] - true.gaze[:, 0, 0]
    assert np.nanmedian(abs(miss - np.nanmedian(miss))) < 1.5 < np.nanstd(true.gaze[:, 0, 0])


@pytest.mark.parametrize(
    ("text", "complaint"), [("dais = 1", "nearest is 'days'"), ('video.portraits = ["no.jpg"]', "no.jpg")]
)
def test_bad_input_exits_2_and_writes_nothing(simulate, tmp_path, models, text, complaint):
    result = simulate(text, through=run)
    assert result.exit_code == 2
    assert complaint in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["manifest.csv", "videos.csv", "stints.csv"])
def test_a_manifest_is_never_overwritten(simulate, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert simulate("seconds = 1", out=".", through=run).exit_code == 2
    assert (tmp_path / name).read_text() == "mine"


def test_the_help_does_not_load_numpy():
    code = "import sys, gazekey_sim.simulate.command; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.stem for path in BUILT_IN.glob("*.toml")))
def test_each_built_in_gives_readable_recordings(name, tmp_path):
    facts("simulate", name, "--out", tmp_path)
    assert facts("inspect", read_manifest(tmp_path / "manifest.csv")[0].file)["valid_fraction"] > 0.4
