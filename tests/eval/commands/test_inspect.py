import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from gazekey.cli import main
from gazekey.recordings.recording import Recording
from gazekey.recordings.write import write_recording

PIXELS = "T,X,Y\n0,960,540\n10,1920,540\n20,-1,-1\n30,1920,540\n"
MAPPING = ["--column", "time_ms=T", "--column", "left_x_px=X", "--column", "left_y_px=Y", "--missing", "-1"]


def inspect(*arguments):
    return CliRunner().invoke(main, ["inspect", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def recording(tmp_path):
    time = np.arange(1200) / 120
    gaze = np.broadcast_to((5 * (time // 1 % 2))[:, None, None], (1200, 2, 2)).copy()
    gaze[:300, 0] = gaze[:120, 1] = np.nan
    path = tmp_path / "$\\a$.csv.gz"  # a title that Matplotlib would take for a formula
    write_recording(path, Recording(time.round(3), gaze, np.full((1200, 2), 3.5), True, gaze[:, 1]))
    return path


@pytest.fixture
def pixels(tmp_path):
    (tmp_path / "pixels.csv").write_text(PIXELS)
    return tmp_path / "pixels.csv"


def test_json(recording):
    facts = json.loads(inspect(recording, "--json").stdout)
    assert (facts["samples"], facts["eyes"], facts["pupil_median"], facts["also"]) == (
        1200,
        2,
        3.5,
        ["target"],
    )
    assert facts["rate_hz"] == pytest.approx(120, abs=0.02)
    assert (facts["valid_fraction"], facts["valid_fraction_by_eye"]) == (0.9, [0.75, 0.9])


def test_words(recording):
    assert "1,200 at 120.0 Hz" in inspect(recording).stdout


def test_without_geometry_it_says_what_angles_need(pixels):
    result = inspect(pixels, *MAPPING, "--json")
    facts = json.loads(result.stdout)
    assert (result.exit_code, facts["samples"], facts["valid_fraction"], facts["unit"]) == (0, 4, 0.75, "px")
    assert facts["geometry"].endswith("angles need --screen-mm, --screen-px, --distance-mm")


def test_geometry_options(pixels):
    geometry = ["--screen-mm", "600x340", "--screen-px", "1920x1080", "--distance-mm", "300"]
    facts = json.loads(inspect(pixels, *MAPPING, *geometry, "--json").stdout)
    assert (facts["unit"], facts["x_range"][1]) == ("deg", 45)


@pytest.mark.parametrize(
    "option",
    [
        ("--screen-mm", "0.5x0.3"),
        ("--screen-px", "wide"),
        ("--distance-mm", "nan"),
        ("--distance-mm", "60"),
        ("--column", "T"),
    ],
)
def test_bad_options(pixels, option):
    result = inspect(pixels, *MAPPING, *option)
    assert result.exit_code == 2
    assert option[0] in result.stderr


def test_a_bad_file_exits_2_and_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "bad.csv").write_text("a\x1b[2J,b\n1,2\n")
    result = inspect(tmp_path / "bad.csv")
    assert result.exit_code == 2
    assert r"line 1: no known format has the columns a\x1b[2J, b" in result.stderr


def test_the_plot_shows_both_eyes(recording, tmp_path):
    assert inspect(recording, "--plot", tmp_path / "plot.png").exit_code == 0
    picture = cv2.imread(str(tmp_path / "plot.png")).astype(int)
    for colour in ((0xB2, 0x72, 0), (0, 0x5E, 0xD5)):
        assert (np.abs(picture - colour).max(axis=2) < 70).sum() > 20


@pytest.mark.parametrize("rows", ["0,1,1\n", "0,,\n0.01,,\n", "0,1,1\n0.01,1,1\n0.02,1,1\n"])
def test_scant_recordings_can_be_drawn(tmp_path, rows):
    (tmp_path / "scant.csv").write_text("time_s,left_x_deg,left_y_deg\n" + rows)
    assert inspect(tmp_path / "scant.csv", "--plot", tmp_path / "plot.png").exit_code == 0
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_plot_never_replaces_the_recording(pixels):
    assert inspect(pixels, *MAPPING, "--plot", pixels).exit_code == 2
    assert pixels.read_text() == PIXELS


def test_a_png_is_not_saved_under_another_formats_name(recording, tmp_path):
    result = inspect(recording, "--plot", tmp_path / "plot.svg")
    assert (result.exit_code, "plot.png" in result.stderr, (tmp_path / "plot.svg").exists()) == (
        2,
        True,
        False,
    )


@pytest.mark.usefixtures("models")
def test_a_video_of_a_face(corpus, tmp_path):
    face = cv2.resize(cv2.imread(str(min((corpus / "faces/composites").glob("*.jpg")))), (400, 400))
    video = cv2.VideoWriter(str(tmp_path / "face.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 25, (400, 400))
    for frame in [face] * 8 + [np.zeros_like(face)] * 2:
        video.write(frame)
    video.release()
    facts = json.loads(inspect(tmp_path / "face.avi", "--json").stdout)
    assert [facts[name] for name in ("format", "samples", "rate_hz", "valid_fraction")] == [
        "video",
        10,
        25,
        0.8,
    ]
