"""BIDS, whose sidecars describe the table and the screen."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from eval.readers.test_vendors import LOOKS, tabs
from gazekey.common.errors import BadInputError
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.read import read_recording

BIDS_PHYSIO = {
    "Columns": ["timestamp", "x_coordinate", "y_coordinate"],
    "timestamp": {"Units": "ms"},
    "x_coordinate": {"Units": "pixel"},
}
BIDS_SCREEN = {"ScreenSize": [0.4, 0.4], "ScreenResolution": [1000, 800], "ScreenDistance": 0.2}


@pytest.fixture
def bids(save):
    def write(rows, origin=("top", "left"), **changes):
        save("{}", "dataset_description.json")
        save(
            json.dumps({"StimulusPresentation": BIDS_SCREEN | {"ScreenOrigin": origin}}),
            "task-dots_events.json",
        )
        save(json.dumps({"StimulusPresentation": {}}), "task-other_events.json")
        save(json.dumps(BIDS_PHYSIO | changes), "sub-1/beh/sub-1_task-dots_recording-eye1_physio.json")
        return save(tabs(rows + "20|n/a|n/a\n"), "sub-1/beh/sub-1_task-dots_recording-eye1_physio.tsv.gz")

    return write


@pytest.mark.parametrize(
    ("origin", "rows"),
    [
        (("top", "left"), "0|500|400\n10|1000|0\n"),
        (("bottom", "left"), "0|500|400\n10|1000|800\n"),
        (("center", "center"), "0|0|0\n10|500|400\n"),
        ("Centre", "0|0|0\n10|500|400\n"),
        (("Left", "Bottom"), "0|500|400\n10|1000|800\n"),
        (None, "0|500|400\n10|1000|0\n"),
        ("n/a", "0|500|400\n10|1000|0\n"),
    ],
)
def test_bids_inherits_its_screen(bids, origin, rows):
    recording = read_recording(bids(rows, origin))
    assert_allclose(recording.time, [0, 0.01, 0.02])
    assert_allclose(recording.gaze[:, 0], LOOKS)


@pytest.mark.parametrize(
    ("changes", "rows"),
    [
        ({"timestamp": {"Units": "Milliseconds"}, "x_coordinate": {"Units": "cm"}}, "0|20|20\n10|40|0\n"),
        ({"timestamp": None, "SamplingFrequency": 100}, "0|500|400\n10|1000|0\n"),
        ({"x_coordinate": {"Units": "a.u."}, "SampleCoordinateUnits": "pixel"}, "0|500|400\n10|1000|0\n"),
        ({"origin": None, "EnvironmentCoordinates": "center"}, "0|0|0\n10|500|400\n"),
    ],
)
def test_bids_keys_as_converters_write_them(bids, changes, rows):
    recording = read_recording(bids(rows, **changes))
    assert_allclose(recording.time, [0, 0.01, 0.02])
    assert_allclose(recording.gaze[:, 0], LOOKS)


def test_bids_stamps_come_in_pairs_only_above_1000_hz(bids):
    rows = "18|1|1\n18|1|1\n19|1|1\n19|1|1\n"
    assert_allclose(np.diff(read_recording(bids(rows, SamplingFrequency=2000)).time), 0.0005)
    with pytest.raises(BadInputError, match="Time must increase"):
        read_recording(bids(rows, SamplingFrequency=1000))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"SampleCoordinateSystem": "eye-in-head"}, "must be in degrees"),
        ({"Columns": ["cardiac"]}, "in Columns"),
        ({"timestamp": {"Units": "s"}, "SamplingFrequency": 50}, "not in the Units stated"),
        ({"timestamp": 3}, "Units of timestamp"),
        ({"x_coordinate": {"Units": "volt"}}, "Units of x_coordinate"),
        ({"origin": ["top", "right"]}, "ScreenOrigin"),
    ],
)
def test_bad_bids_sidecars(bids, changes, message):
    with pytest.raises(BadInputError, match=message):
        read_recording(bids("0|1|1\n", **changes))


@pytest.mark.parametrize(
    "odd", [{"ScreenDistance": 68}, {"ScreenSize": [400, 400]}, {"ScreenSize": [5e-324, 1]}]
)
def test_a_bids_screen_that_is_not_in_metres_is_asked_for(bids, save, odd):
    path = bids("0|500|400\n")
    save(json.dumps({"StimulusPresentation": BIDS_SCREEN | odd}), "task-dots_events.json")
    with pytest.raises(BadInputError, match="angles need --screen-mm"):
        read_recording(path)


def test_a_bids_table_saved_with_commas_is_told_to_use_tabs(bids):
    with pytest.raises(BadInputError, match=r"line 1: 3 cells are expected.*by tabs"):
        read_recording(bids("0,500,400\n"))


def test_the_sidecar_of_other_events_is_not_read(bids, save):
    save("not JSON", "sub-1/beh/sub-1_task-dots_recording-eye1_physioevents.json")
    assert_allclose(read_recording(bids("0|1000|0\n")).gaze[0], [[45, 45]])


@pytest.mark.parametrize("stated", [None, [640, 480]])
def test_a_bids_origin_is_placed_on_the_screen_that_the_user_gives(bids, save, stated):
    path = bids("0|0|0\n10|500|400\n")
    shown = BIDS_SCREEN | {"ScreenOrigin": ["center", "center"], "ScreenResolution": stated}
    save(json.dumps({"StimulusPresentation": shown}), "task-dots_events.json")
    assert_allclose(read_recording(path, ReadOptions(Screen(size_px=(1000, 800)))).gaze[:, 0], LOOKS)


def test_a_bids_table_may_repeat_its_columns_in_a_header(bids):
    path = bids("timestamp|x_coordinate|y_coordinate\n0|500|400\n10|1000|0\n")
    assert_allclose(read_recording(path).gaze[:, 0], LOOKS)


def test_a_bids_file_inherits_nothing_from_the_working_folder(bids, save, monkeypatch):
    path = bids("0|500|400\n10|1000|0\n")
    monkeypatch.chdir(save("not JSON", "sub-1/eeg/sub-1_task-dots_events.json").parent)
    assert_allclose(read_recording(f"../beh/{path.name}").gaze[:, 0], LOOKS)


@pytest.mark.parametrize("name", ["sub-1_physio.json", "sub-1_physioevents.tsv.gz"])
def test_a_bids_companion_points_to_the_samples(save, name):
    with pytest.raises(BadInputError, match=r"Give the _physio\.tsv\.gz"):
        read_recording(save("0.2\t0.03\tblink\n", name))
