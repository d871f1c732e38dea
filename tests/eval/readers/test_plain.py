import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

from gazekey.common.errors import BadInputError
from gazekey.recordings.geometry import Screen
from gazekey.recordings.recording import Recording
from gazekey.recordings.write import write_recording
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.read import read_recording, read_trace

HEADER = "time_s,left_x_deg,left_y_deg,left_pupil\n"
CLEAN = HEADER + "0.00,1.5,-2.25,1037.5\n0.01,,,\n0.02,3,4,990\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def quoted(text, separator):
    return "".join(",".join(f'"{cell}"' for cell in row.split(separator)) + "\n" for row in text.splitlines())


SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": quoted(EUROPEAN, ";"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "retyped header": CLEAN.replace(HEADER, "Time (s), LEFT_X_DEG ,Left Y deg,left-pupil\n"),
    "title": "Session 4, dots,,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "comment": CLEAN.replace("0.02", "# lights off\n0.02"),
    "trailing separators": HEADER + CLEAN[len(HEADER) :].replace("\n", ",\n"),
    "words for missing": CLEAN.replace(",,,", ",NaN,n/a,#N/A"),
    "thousands": CLEAN.replace("1037.5", '"1,037.5"'),
    "european thousands": EUROPEAN.replace("1037,5", "1.037,5"),
    "true minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "another code page": "Zoë\n".encode("latin-1") + CLEAN.encode(),
}


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz"])
@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them(save, form, name):
    recording = read_recording(save(SAVED_AS[form], name))
    assert_array_equal(recording.time, [0, 0.01, 0.02])
    assert_array_equal(recording.gaze[:, 0], [[1.5, -2.25], [nan, nan], [3, 4]])
    assert_array_equal(recording.pupil[:, 0], [1037.5, nan, 990])
    assert not recording.pupil_in_mm


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (HEADER, "no samples"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN + "0.03,left,1,1\n", "line 5: left_x_deg is 'left'"),
        (CLEAN + "\n\n0.03,inf,1,1\n", "line 7: left_x_deg is 'inf'"),
        (CLEAN + "0.03,1,1,1e300\n", "line 5: left_pupil is '1e300'"),
        (CLEAN + "#DIV/0!,1,1,1\n", "line 5: time_s is '#DIV/0!'"),
        (CLEAN + "0.03,1\n", "line 5: 4 cells are expected, but it has 2"),
        (CLEAN + "0,03,1,5,2,5,900\n", "line 5: 4 cells are expected, but it has 7"),
        (CLEAN + '0.03,"1,1,1\n0.04,1",1,1\n', "line 5: 4 cells"),
        ('note,time_s,left_x_deg,left_y_deg\n"a,0,1,1\nb",1,1,1\n', "line 2: 4 cells"),
        (CLEAN + "\n0.02,1,1,1\n", "line 6: time_s is 0.02, not later"),
        (CLEAN + ",1,1,1\n", "line 5: time_s is missing"),
        (CLEAN + "0.03,1,1,1\n0.04,1,1,1\n0.10,6.5,3.75,2029.5\n", "line 7: this row totals"),
        (CLEAN + "0.03,960,540,1\n", "line 5: left_x_deg is 960, which is no angle"),
        (CLEAN + '0.03,1,1,"1,037"\n', "line 5: .* earlier numbers mark decimals with '.'"),
        (EUROPEAN + "0,03;1;1;1.037\n", "line 5: .* earlier numbers mark decimals with ','"),
        (HEADER + '0,1,1,"1,037"\n', "line 2: the comma in '1,037' may mark decimals or thousands"),
        (CLEAN.replace("left_pupil", "left_pupil_mm"), "line 2: .* no pupil in mm"),
        (CLEAN.replace("left_pupil", "LEFT_X_DEG"), "2 columns are named 'left_x_deg'"),
        (CLEAN.replace("left_y_deg", "y"), "left_x_deg but no left_y_deg"),
        (CLEAN.replace("left_y_deg", "left_y_px"), "mixes units of position"),
        (CLEAN.replace("time_s", "clock"), "no column for time_s"),
        ("time_s,x,y\n0,1,2\n", "no column for an eye"),
        ("t,x,y\n0,1,2\n", "no known format has the columns t, x, y.*--column"),
        ("0,1,2\n1,1,2\n", "no header. Add a first row of names"),
    ],
)
def test_bad_files_get_the_line_and_the_cause(save, content, message):
    with pytest.raises(BadInputError, match=message):
        read_recording(save(content))


@pytest.mark.parametrize(("mark", "late"), [(".", "1,5"), (",", "1.5"), (",", "oops")])
def test_a_fault_far_into_a_file_keeps_its_line(save, mark, late):
    rows = "".join(f"{row};1{mark}25;2;1000\n" for row in range(80_000))
    with pytest.raises(BadInputError, match=f"line 80002: left_x_deg is '{late}'"):
        read_recording(save(HEADER.replace(",", ";") + rows + f"80000;{late};2;1000\n"))


def test_an_eye_never_tracked_is_not_counted(save):
    recording = read_recording(
        save("time_s,left_x_deg,left_y_deg,right_x_deg,right_y_deg\n0,,,1,2\n1,,,3,\n")
    )
    assert_array_equal(recording.gaze, [[[1, 2]], [[nan, nan]]])


def test_pupils_alone_are_a_recording(save):
    recording = read_recording(save("time_s,right_pupil_mm\n0,3.5\n1,0\n"))
    assert_array_equal(recording.pupil, [[3.5], [nan]])
    assert np.isnan(recording.gaze).all()


OTHER = "Stamp;Gaze X;Gaze Y;Note\n0;960;540;a\n20;1920;0;b\n40;-1;-1;c\n"
MAPPING = {"time_ms": "stamp", "left_x_px": "Gaze X", "left_y_px": "Gaze Y"}


def test_mapping_with_geometry(save):
    options = ReadOptions(Screen((600, 300), (1920, 1080), 300), MAPPING, missing=(-1,))
    recording = read_recording(save(OTHER), options)
    assert_allclose(recording.time, [0, 0.02, 0.04])
    assert_allclose(recording.gaze[:, 0], [[0, 0], [45, 26.565], [nan, nan]], atol=1e-3)


def test_degrees_are_never_invented(save):
    options = ReadOptions(Screen(size_px=(1920, 1080)), MAPPING)
    assert read_trace(save(OTHER), options).unit == "px"
    with pytest.raises(BadInputError, match=r"angles need --screen-mm, --distance-mm\."):
        read_recording(save(OTHER), options)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"left_z_px": "Note"}, "no field 'left_z_px'"),
        ({"left_pupil": "Size"}, "no header row has 'Size'"),
        ({"left_y_px": "Gaze X"}, "one column to two fields"),
    ],
)
def test_bad_mappings(save, change, message):
    with pytest.raises(BadInputError, match=message):
        read_trace(save(OTHER), ReadOptions(columns=MAPPING | change))


@given(
    st.integers(0, 999), st.integers(1, 2), st.booleans(), st.booleans(), st.sampled_from(["csv", "csv.gz"])
)
def test_what_is_written_reads_back(tmp_path_factory, seed, eyes, in_mm, extras, suffix):
    random = np.random.default_rng(seed)
    gaze = random.uniform(-30, 30, (40, eyes, 2))
    gaze[5:9, 0] = nan
    more = (gaze[:, 0] / 2, random.random(40), random.uniform(0, 900, 40)) if extras else ()
    written = Recording(5000 + np.arange(40) / 120, gaze, random.uniform(2, 8, (40, eyes)), in_mm, *more)
    path = tmp_path_factory.getbasetemp() / f"written.{suffix}"
    write_recording(path, written)
    read = read_recording(path)
    assert read.pupil_in_mm == in_mm
    assert (read.target is not None) == extras
    for name in ("time", "gaze", "pupil", "target", "screen_brightness", "ambient_lux")[: 3 + len(more)]:
        assert_allclose(getattr(read, name), getattr(written, name), rtol=0, atol=1e-4)
    assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("rate", [30, 60, 120, 300, 600, 900, 1000])
@pytest.mark.parametrize("flaw", ["rounded", "jittery", "dropped", "paused"])
def test_rate_survives_imperfect_clocks(rate, flaw):
    random = np.random.default_rng(rate)
    even = np.arange(3000) / rate
    time = {
        "rounded": even.round(3),
        "jittery": even + random.uniform(-0.45, 0.45, 3000) / rate,
        "dropped": even[random.random(3000) > 0.08],
        "paused": even + 7 * (np.arange(3000) // 200),
    }[flaw]
    assert Recording(time, np.zeros((len(time), 1, 2))).rate_hz == pytest.approx(rate, rel=0.002)
