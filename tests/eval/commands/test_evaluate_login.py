import csv
import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from gazekey.cli import main


def run(*words, status=0):
    result = CliRunner().invoke(main, [*map(str, words), "--json"])
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if status == 0 else result.output


def manifest(folder, rows):
    path = folder / "manifest.csv"
    path.write_text(
        "person,visit,task,file\n" + "".join(f"{person},{visit},t,{file}\n" for person, visit, file in rows)
    )
    return path


def dot_task(folder, lag_seconds):
    time = np.arange(0, 45, 0.01)
    places = np.random.default_rng(0).integers(-9, 10, (46, 2))
    gaze, target = (places[(time - lag).clip(0).astype(int)] for lag in (lag_seconds, 0))
    header = "time_s,left_x_deg,left_y_deg,target_x_deg,target_y_deg"
    np.savetxt(
        folder / "dots.csv", np.column_stack([time, gaze, target]), "%.3f", ",", header=header, comments=""
    )
    return manifest(folder, [("a", "1", "dots.csv")])


@pytest.mark.parametrize(("lag_seconds", "rejected"), [(0.25, 0), (0.7, 1)])
def test_only_eyes_that_arrive_in_the_window_pass(tmp_path, lag_seconds, rejected):
    facts = run("evaluate", "freshness", dot_task(tmp_path, lag_seconds), "--replays", 50)
    assert (facts["attempts"], facts["false_reject_rate"], facts["replay_accepts"]) == (3, rejected, 0)


def test_replays_can_get_in_at_a_loose_alpha(tmp_path):
    facts = run("evaluate", "freshness", dot_task(tmp_path, 0.25), "--replays", 600, "--alpha", 0.3)
    assert 0 < facts["replay_accepts"] < 0.3 * 600


def test_bad_input_is_named(tmp_path):
    assert "--noise" in run("evaluate", "freshness", dot_task(tmp_path, 0.25), "--noise", "1,2,2,0", status=2)
    (tmp_path / "dots.csv").write_text("time_s,left_x_deg,left_y_deg\n0,1,1\n0.1,1,1\n")
    assert "jumps in a row" in run("evaluate", "freshness", tmp_path / "manifest.csv", status=2)


@pytest.mark.parametrize(
    ("noise", "jumps", "rejects"),
    [("0,0", 4, 0.01), ("1.2,2.0", 6, 0.015)],
)
@pytest.mark.slow
def test_real_eyes(gaze_manifest, noise, jumps, rejects):
    facts = run("evaluate", "freshness", gaze_manifest("bioeye"), "--noise", noise, "--replays", 1000)
    assert facts["median_jumps"] <= jumps
    assert facts["false_reject_rate"] <= rejects
    assert facts["replay_accepts"] == 0


def faces(path, enroll, probe, folder):
    facts = run("evaluate", "faces", path, "--enroll", enroll, "--probe", probe, "--scores", folder / "s.csv")
    with (folder / "s.csv").open() as file:
        return facts, list(csv.DictReader(file))


def test_real_strangers_are_refused(corpus, models, tmp_path):
    facts, rows = faces(corpus / "faces/london/manifest.csv", "neutral", "smiling", tmp_path)
    assert facts["false_accepts"] == 0
    assert facts["false_rejects"] <= 0.02 * facts["genuine_trials"]
    assert len(rows) == facts["genuine_trials"] ** 2


def test_real_poses_cover_real_distances(corpus, models, tmp_path):
    rows = [("p", file.parent.name, file) for file in sorted(corpus.glob("faces/poses/*/*.jpg"))]
    _, scores = faces(manifest(tmp_path, rows), "lisa", "zoom", tmp_path)
    assert [row["accepted"] for row in scores] == ["1"] * 4


@pytest.mark.slow
def test_gaze_is_found_in_a_real_clip(corpus, models):
    assert run("inspect", next(corpus.glob("faces/clips/*.mp4")))["valid_fraction"] >= 0.95


def test_a_picture_without_a_face_matches_nobody_and_names_stay_text(models, tmp_path):
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((200, 200, 3), 128, np.uint8))
    facts, rows = faces(manifest(tmp_path, [("=1+1", "a", "wall.png")]), "a", "a", tmp_path)
    assert len(facts["files_without_face"]) == 1
    assert (rows[0]["accepted"], rows[0]["probe_subject_id"]) == ("0", "'=1+1")


@pytest.mark.parametrize("name", ["junk.mp4", "junk.jpg"])
def test_a_damaged_video_is_bad_input(models, tmp_path, name):
    (tmp_path / name).write_bytes(b"junk" * 100)
    assert name in run("inspect", tmp_path / name, status=2)
