"""What the commands share in reading and writing files."""

import csv
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner

from engine.continuous.made_up import OWNER, STRANGER, reading
from gazekey.cli import main
from gazekey.common.inputs import parse_toml
from gazekey.recordings.write import write_recording
from gazekey_eval.commands import evaluate_continuous
from gazekey_eval.measures import continuous
from gazekey_eval.measures.scores import Comparison, write_scores

HEADER = "time_s,left_x_deg,left_y_deg,target_x_deg,target_y_deg\n"
VISITS = ["--enroll", "1", "--probe", "2"]
CONTINUOUS = ["evaluate", "continuous", "manifest.csv", *VISITS, "--scores", "scores.csv", "--window", "5"]
FACES = ["evaluate", "faces", "manifest.csv", *VISITS, "--scores", "scores.csv"]
FRESHNESS = ["evaluate", "freshness", "manifest.csv", "--replays", "0", "--jobs", "1"]
EBERZ = ["evaluate", "eberz2019", "manifest.csv", *VISITS, "--fixations", "10"]
MAPPING = [f"--column={pair}" for pair in ("time_ms=T", "left_x_deg=H", "left_y_deg=V")]


def run(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def refusal(*words):
    result = run(*words)
    assert result.exit_code == 2, result.output
    return result.stderr


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A manifest of two people in two tasks, whose files are empty."""
    monkeypatch.chdir(tmp_path)
    rows = [f"{person},{visit},task{visit},{person}{visit}\n" for person in "ab" for visit in "12"]
    (tmp_path / "manifest.csv").write_text("".join(["person,visit,task,file\n", *rows]))
    for name in ("a1", "a2", "b1", "b2"):
        (tmp_path / name).touch()
    return tmp_path


def fill(folder, text):
    for file in folder.glob("[ab][12]"):
        file.write_text(text)


@pytest.mark.parametrize("command", [CONTINUOUS, [*CONTINUOUS, "--method=eberz2019"], EBERZ, FRESHNESS])
def test_each_evaluation_takes_the_options_that_its_errors_ask_for(folder, command):
    for file in folder.glob("[ab][12]"):
        eyes = reading(OWNER if "a" in file.name else STRANGER, int(file.name[1]), seconds=12)
        target = np.column_stack([eyes.time // 0.5 % 3, eyes.time // 0.5 % 5])
        table = np.column_stack([1000 * eyes.time, eyes.gaze[:, 0], target])
        np.savetxt(file, table, "%.3f", ",", header="T,H,V,target_x_deg,target_y_deg", comments="")
    assert "--column" in refusal(*command)
    facts = json.loads(run(*command, *MAPPING, "--json").stdout)
    assert facts.get("people") == 2 or facts.get("attempts") == 4 or facts["overall"]["users"] == 2


@pytest.mark.parametrize("command", [CONTINUOUS, FACES])
@pytest.mark.parametrize(
    ("scores", "cause"), [("manifest.csv", "overwrite"), ("b2", "overwrite"), ("no/s.csv", "no folder no")]
)
def test_a_bad_place_for_scores_is_refused_before_the_work(command, scores, cause):
    assert cause in refusal(*command, "--scores", scores)


@pytest.mark.parametrize("command", [CONTINUOUS, FACES, FRESHNESS])
def test_the_last_file_is_missed_before_the_first_is_read(folder, command):
    (folder / "b2").unlink()
    assert "b2: No such file" in refusal(*command)


@pytest.mark.parametrize(
    "command",
    [
        ["inspect", "b2"],
        ["inspect", "pipe.mp4"],
        [*CONTINUOUS[:2], "b2", *CONTINUOUS[3:]],
        CONTINUOUS,
        FACES,
        FRESHNESS,
        ["simulate", "b2", "--out", "out"],
        ["campaign", "run", "b2", "--out", "out"],
        ["campaign", "compare", "b2", "b2"],
    ],
    ids=" ".join,
)
def test_no_command_waits_on_a_pipe(folder, command):
    (folder / "b2").unlink()
    for name in ("b2", "pipe.mp4"):
        os.mkfifo(folder / name)
    assert "not a regular file" in refusal(*command)


def test_an_oversized_model_is_not_unpacked(folder, monkeypatch):
    monkeypatch.setattr(evaluate_continuous, "MAX_MODEL_BYTES", 1000)
    with zipfile.ZipFile(folder / "bomb.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("format.npy", bytes(1001))
    (folder / "long.npz").write_bytes(bytes(1001))
    assert "unpacks to over 1,000" in refusal(*CONTINUOUS, "--model", "bomb.npz")
    assert "is over 1,000" in refusal(*CONTINUOUS, "--model", "long.npz")


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (np.arange(5000), "Is its time in seconds?"),
        (np.r_[np.arange(400) / 4000, 1:600], "nine tenths of it are pauses"),
    ],
)
def test_a_small_file_cannot_make_a_great_job(folder, times, cause):
    fill(folder, HEADER + "".join(f"{time},1,1,,\n" for time in times))
    assert cause in refusal(*CONTINUOUS)


def test_the_comparisons_are_bounded(folder, monkeypatch):
    monkeypatch.setattr(continuous, "MOST_COMPARISONS", 20)
    fill(folder, HEADER + "".join(f"{row / 10},1,1,,\n" for row in range(100)))
    assert "over 20 comparisons" in refusal(*CONTINUOUS)


def test_running_out_of_memory_is_said_in_words(monkeypatch):
    monkeypatch.setattr("gazekey_eval.readers.read.read_trace", lambda *_: np.empty(2**55))
    assert "too large for the memory" in refusal("inspect", "a1")


def test_one_sample_is_no_dot_task(folder):
    fill(folder, HEADER + "0,1,1,1,1\n")
    assert "jumps in a row" in refusal(*FRESHNESS)


def test_nan_is_in_no_range():
    assert "--alpha" in refusal(*FRESHNESS, "--alpha", "nan")
    assert "--max-seconds" in refusal("campaign", "run", "no-such", "--out", "out", "--max-seconds", "nan")


@pytest.mark.parametrize(
    "command", ["fit . .", "evaluate folds . .", "evaluate events .", "evaluate pupil ."]
)
def test_commands_on_the_public_sets_refuse_a_wrong_folder_in_words(command):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert (result.exit_code, result.stderr[:6]) == (2, "Error:")


def test_names_in_a_score_file_stay_text(folder):
    write_scores(folder / "scores.csv", [Comparison("\xa0=1+1", "\x1b[2Jbo", "@key", -1.5, False)])
    with (folder / "scores.csv").open() as file:
        assert list(csv.reader(file))[1] == ["'\\xa0=1+1", "\\x1b[2Jbo", "'@key", "", "-1.5", "0"]


def test_scores_go_through_a_pipe_and_leave_it_there(folder):
    os.mkfifo(folder / "pipe")
    with os.fdopen(os.open(folder / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        write_scores(folder / "pipe", [])
        assert pipe.read().startswith(b"bio_ref_subject_id")
    assert (folder / "pipe").is_fifo()


def test_a_failed_run_keeps_the_earlier_scores(folder):
    (folder / "scores.csv").write_text("earlier")
    with pytest.raises(ZeroDivisionError):
        write_scores(folder / "scores.csv", (Comparison("a", "b", "c", 1 / each, True) for each in (1, 0)))
    assert [file.read_text() for file in folder.glob("*scores.csv")] == ["earlier"]


@pytest.mark.parametrize("part", ["a", '"=,\\""', " 'a' "])
def test_a_toml_key_cannot_be_deep(part):
    assert len(parse_toml(f"{'.'.join([part] * 30)} = 1\rb = {[0.5] * 99}".encode())) == 2
    with pytest.raises(ValueError, match="over 32 parts"):
        parse_toml(f"{'.'.join([part] * 40)} = 1".encode())


def test_the_help_of_these_commands_loads_no_numpy():
    names = "inspect", "evaluate_login", "evaluate_continuous"
    modules = ", ".join(f"gazekey_eval.commands.{name}" for name in names)
    code = f"import sys, {modules}; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_task_mapping_can_be_left_out(folder):
    for file in folder.glob("[ab][12]"):
        write_recording(file, reading(OWNER if "a" in file.name else STRANGER, int(file.name[1]), seconds=12))
    for name, *more in (["mapped"], ["unmapped", "--no-task-mapping"]):
        assert run(*CONTINUOUS, "--method=eberz2019", "--scores", name, *more).exit_code == 0
    assert (folder / "mapped").read_text() != (folder / "unmapped").read_text()
