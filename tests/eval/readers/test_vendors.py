"""Each small file looks straight ahead, then 45 degrees right and up, then loses the eyes."""

import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_allclose

from gazekey.common.errors import BadInputError
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.read import read_recording, read_trace
from gazekey_eval.readers.summary import summarise

LOOKS = [[0, 0], [45, 45], [nan, nan]]
SCREEN = Screen((400, 400), None, 200)
WHOLE_SCREEN = Screen((400, 400), (1000, 800), 200)


def tabs(text):
    return text.replace("|", "\t")


SMI = tabs("""## [iView]
## Calibration Area:|1000|800
## Stimulus Dimension [mm]:|400|400
## Head Distance [mm]:|200
Time|Type|Trial|L Mapped Diameter [mm]|R Mapped Diameter [mm]|L POR X [px]|L POR Y [px]|\
R POR X [px]|R POR Y [px]
5000000|SMP|1|3.50|3.50|500.00|400.00|500.00|400.00
5005000|MSG|1|# Message: "dots.png
5010000|SMP|1|3.50|3.50|1000.00|0.00|1000.00|0.00
5020000|SMP|1|0.00|0.00|0.00|0.00|0.00|0.00
""")
PRO_LAB = tabs(
    "Recording timestamp|Sensor|Validity left|Validity right|Pupil diameter left|Pupil diameter right|"
    + "|".join(f"Gaze point {eye} {axis} (DACSmm)" for eye in ("left", "right") for axis in "XY")
    + "".join(f"|Eye position {eye} {axis} (DACSmm)" for eye in ("left", "right") for axis in "XYZ")
    + """
1000||||||||||||||||
1000|Eye Tracker|Valid|Valid|3,5|3,5|250,0|150,0|250,0|150,0|220|150|200|280|150|200
1500|Mouse||||||||||||||
11000|Eye Tracker|Valid|Valid|3,5|3,5|450,0|-50,0|450,0|-50,0|220|150|200|280|150|200
21000|Eye Tracker|Invalid|Invalid||||||||||||
"""
)
PRO_LAB_PIXELS = """Recording timestamp [ms],Recording resolution width,Recording resolution height,\
Gaze point X [DACS px],Gaze point Y [DACS px]
0,1000,800,500,400
10,1000,800,1000,0
20,1000,800,,
"""
STUDIO_2 = tabs("""Data properties:
Recording resolution:| 1000 x 800

Timestamp|GazePointXLeft|GazePointYLeft|PupilLeft|ValidityLeft|GazePointXRight|GazePointYRight|PupilRight|\
ValidityRight|Event|
0|||||||||ScreenRecStarted|
0|500|400|3.5|0|500|400|3.5|0||
10|1000|0|3.5|0|1000|0|3.5|1||
20|-1000|-800|-1|4|300|300|3.5|2||
""")
STUDIO_3 = tabs(
    "RecordingResolution|RecordingTimestamp|ValidityLeft|ValidityRight"
    + "".join(f"|GazePoint{eye}{axis} (ADCSpx)" for eye in ("Left", "Right") for axis in "XY")
    + "\n1000 x 800|0|0|0|500|400|500|400\n1000 x 800|10|0|0|1000|0|1000|0\n1000 x 800|20|4|4||||\n"
)
ANALYTICS_SDK = tabs("""Time|LGazePos2dx|LGazePos2dy|LPupilDm|LValidity|\
RGazePos2dx|RGazePos2dy|RPupilDm|RValidity
70000|0.5|0.5|3.5|0|0.5|0.5|3.5|0
80000|1|0|3.5|0|1|0|3.5|0
90000|-1|-1|-1|4|-1|-1|-1|4
""")
PRO_SDK = (
    "device_time_stamp"
    + "".join(f",{eye}_gaze_point_on_display_area_{axis}" for eye in ("left", "right") for axis in "xy")
    + "\n70000,0.5,0.5,0.5,0.5\n80000,1,0,1,0\n90000,nan,nan,nan,nan\n"
)
OPEN_GAZE = tabs("""TIME|TIME_TICK|LPOGX|LPOGY|LPOGV|RPOGX|RPOGY|RPOGV|LPUPILD|LPUPILV|RPUPILD|RPUPILV
8.00|1|0.5|0.5|1|0.5|0.5|1|0.0035|1|0.0035|1
8.01|2|1|0|1|1|0|1|0.0035|1|0.0035|1
8.02|3|1|0|0|1|0|0|0.0035|0|0.0035|0
""")
ALL_GAZE = """MEDIA_ID,TIME(2024/03/04 10:00:00.000),TIMETICK(f=1000),BPOGX,BPOGY,BPOGV,LPMM,LPMMV,RPMM,RPMMV,
0,0.00,500,0.5,0.5,1,3,1,4,1,
0,0.01,510,1,0,1,3,1,4,1,
1,0.00,520,1,0,0,3,0,4,0,
"""
PUPIL_CORE = (
    "gaze_timestamp,confidence,norm_pos_x,norm_pos_y"
    + "".join(f",gaze_normal{eye}_{axis}" for eye in "01" for axis in "xyz")
    + "\n3.01,0.9,1,1,0.577,-0.577,0.577,0.577,-0.577,0.577\n"
    + "3.00,0.9,0.5,0.5,0,0,1,0,0,1\n3.02,0.3,0,0,0,0,1,,,\n"
)
PUPIL_CORE_2D = "gaze_timestamp,confidence,norm_pos_x,norm_pos_y\n3.00,1,0.5,0.5\n3.01,1,1,1\n3.02,0.1,0,0\n"
PUPIL_CLOUD = """timestamp [ns],worn,blink id,azimuth [deg],elevation [deg]
1700000000000000000,1.0,,0,0
1700000000010000000,1.0,,45,45
1700000000020000000,1.0,1,3,3
"""
PYGAZE = tabs("""pygaze initiation report start
display resolution: 1000x800
display size in cm: 40.0x40.0
pygaze initiation report end
TimeStamp|Event|GazePointXLeft|GazePointYLeft|ValidityLeft|GazePointXRight|GazePointYRight|ValidityRight|\
PupilSizeLeft|PupilSizeRight
0.0|start_trial
pygaze calibration report start
distance between participant and display: 20.0 cm
5.0||500|400|1|500|400|1|3.5|3.5
15.0|
15.0|var side "left
15.0||1000|0|1|1000|0|1|3.5|3.5
25.0||-1|-1|0|-1|-1|0|-1|-1
""")
BEGAZE = """RecordingTime [ms],Category Group,Category Right,Category Left,Pupil Diameter Right [mm],\
Pupil Diameter Left [mm],Point of Regard Right X [px],Point of Regard Right Y [px],\
Point of Regard Left X [px],Point of Regard Left Y [px]
900.0,Information,Separator,Separator,-,-,-,-,-,-
900.0,Eye,Fixation,Fixation,3.5,3.5,500,400,500,400
910.0,Eye,-,Saccade,3.5,3.5,1000,0,1000,0
920.0,Eye,Blink,-,-,0.0,7,7,0.0,0.0
"""
BEGAZE_BINOCULAR = """RecordingTime [ms],Category Binocular,Pupil Diameter Right [mm],\
Pupil Diameter Left [mm],Point of Regard Binocular X [px],Point of Regard Binocular Y [px]
900.0,Visual Intake,3,4,500,400
905.0,User Event,-,-,-,-
910.0,Saccade,3,4,1000,0
920.0,-,0,4,-,-
"""
DIRECTIONS = "".join(
    f",Gaze direction {eye} {axis} [HUCS norm]" for eye in ("left", "right") for axis in "XYZ"
)
GLASSES = f"""Recording timestamp [μs],Sensor,Gaze point X [MCS px],Gaze point Y [MCS px]{DIRECTIONS}
0,Eye Tracker,9,9,0,0,1,0,0,1
4000,Gyroscope,,,,,,,,
10000,Eye Tracker,9,9,-0.577,0.577,0.577,-0.577,0.577,0.577
20000,Eye Tracker,,,,,,,,
"""
PRO_LAB_DIRECTIONS = """Recording timestamp,Event,\
Gaze direction right X,Gaze direction right Y,Gaze direction right Z
0,RecordingStart,,,
0,,0,0,-1
10,,0.577,-0.577,-0.577
20,,,,
"""
STUDIO_3_MEAN = """RecordingTimestamp,ValidityLeft,ValidityRight,GazePointX (ADCSpx),GazePointY (ADCSpx),\
GazePointX (MCSpx),GazePointY (MCSpx)
0,0,0,500,400,1,1
10,4,0,1000,0,1,1
20,4,4,0,0,1,1
"""
TITTA_ONE_EYE = """system_time_stamp,right_gaze_on_display_area_x,right_gaze_on_display_area_y,\
right_gaze_point_valid,right_pupil_diameter,right_pupil_valid
70000,0.5,0.5,True,3.5,True
80000,1,0,True,3.5,True
90000,0,0,False,9,False
"""
DATA_VIEWER = """TRIAL_INDEX,TIMESTAMP,LEFT_GAZE_X,LEFT_GAZE_Y,RIGHT_GAZE_X,RIGHT_GAZE_Y
1,700,.,.,500,400
1,710,.,.,1000,0
1,720,.,.,.,.
"""
PUPIL_CLOUD_PIXELS = """timestamp [ns],gaze x [px],gaze y [px],worn
0,500,400,True
10000000,1000,0,True
20000000,3,3,False
"""
# The text, its format, its eyes, whether it has pupils, and whether it lacks the geometry.
FILES = {
    "smi": (SMI, "SMI", 2, True, False),
    "pro lab": (PRO_LAB, "Tobii Pro Lab", 2, True, False),
    "pro lab in pixels": (PRO_LAB_PIXELS, "Tobii Pro Lab", 1, False, True),
    "studio 2": (STUDIO_2, "Tobii Studio", 2, True, True),
    "studio 3": (STUDIO_3, "Tobii Studio", 2, False, True),
    "analytics sdk": (ANALYTICS_SDK, "Tobii SDK", 2, True, True),
    "pro sdk": (PRO_SDK, "Tobii SDK", 2, False, True),
    "open gaze": (OPEN_GAZE, "Gazepoint", 2, True, True),
    "all gaze": (ALL_GAZE, "Gazepoint", 1, True, True),
    "pupil core": (PUPIL_CORE, "Pupil Core", 2, False, False),
    "pupil core 2d": (PUPIL_CORE_2D, "Pupil Core", 1, False, True),
    "pupil cloud": (PUPIL_CLOUD, "Pupil Cloud", 1, False, False),
    "pupil cloud in pixels": (PUPIL_CLOUD_PIXELS, "Pupil Cloud", 1, False, True),
    "pupil core 0.9": (PUPIL_CORE.replace("gaze_timestamp", "timestamp"), "Pupil Core", 2, False, False),
    "pupil core 1.8": (PUPIL_CORE.replace("gaze_time", "world_time"), "Pupil Core", 2, False, False),
    "pygaze": (PYGAZE, "PyGaze Tobii", 2, True, False),
    "pygaze with an index": (re.sub(r"(?m)^(?=.*\t)", "7\t", PYGAZE), "PyGaze Tobii", 2, True, False),
    "pro lab retyped": (PRO_LAB.replace("Eye T", "Eye\xa0T"), "Tobii Pro Lab", 2, True, False),
    "begaze retyped": (BEGAZE.replace("Eye,F", "Eye.,F"), "SMI BeGaze", 2, True, True),
    "begaze": (BEGAZE, "SMI BeGaze", 2, True, True),
    "begaze binocular": (BEGAZE_BINOCULAR, "SMI BeGaze", 1, True, True),
    "glasses": (GLASSES, "Tobii Pro Lab", 2, False, False),
    "glasses without units": (re.sub(r" \[.*?]", "", GLASSES), "Tobii Pro Lab", 2, False, False),
    "glasses from a spreadsheet": (GLASSES.replace("μ", "?"), "Tobii Pro Lab", 2, False, False),
    "pro lab directions": (PRO_LAB_DIRECTIONS, "Tobii Pro Lab", 1, False, False),
    "studio 3 mean": (STUDIO_3_MEAN, "Tobii Studio", 1, False, True),
    "titta": (TITTA_ONE_EYE, "Tobii SDK", 1, True, True),
    "open gaze, one eye": (OPEN_GAZE.replace("RPOG", "Other"), "Gazepoint", 1, True, True),
    "data viewer": (DATA_VIEWER, "EyeLink Data Viewer", 1, False, True),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_is_told_from_its_content(save, name):
    text, format_name, eyes, has_pupil, lacks_geometry = FILES[name]
    path = save(text, "unnamed.gz")
    assert (read_trace(path).unit != "deg") == lacks_geometry
    screen = SCREEN if "--screen-px" not in read_trace(path).geometry else WHOLE_SCREEN
    trace = read_trace(path, ReadOptions(screen) if lacks_geometry else None)
    assert (trace.format, trace.unit, trace.samples.pupil_in_mm) == (format_name, "deg", has_pupil)
    assert_allclose(trace.samples.time, [0, 0.01, 0.02], atol=1e-6)
    assert_allclose(trace.samples.gaze, np.stack([LOOKS] * eyes, axis=1), atol=1e-6)
    if has_pupil:
        assert_allclose(trace.samples.pupil, [[3.5] * eyes, [3.5] * eyes, [nan] * eyes])


@pytest.mark.parametrize(
    ("text", "one_eye"),
    [
        (SMI, "5030000\tSMP\t1\t0.00\t3.50\t500.00\t400.00\t500.00\t400.00\n"),
        (PRO_LAB, tabs("31000|Eye Tracker|Invalid|Valid||3,5|||250|150||||280|150|200\n")),
        (PUPIL_CORE, "3.03,0.9,0.5,0.5,0,0,1,,,\n"),
    ],
)
def test_the_right_eye_comes_second(save, text, one_eye):
    assert_allclose(read_recording(save(text + one_eye)).gaze[-1], [[nan, nan], [0, 0]])


def test_an_option_overrides_the_file(save):
    recording = read_recording(save(SMI), ReadOptions(Screen(distance_mm=200 * 3**0.5)))
    assert_allclose(recording.gaze[1], 30)


def test_the_sdk_gives_the_screen_through_its_points_in_space(save):
    header = "Time,LValidity,RValidity," + ",".join(f"{eye}GazePos2d{axis}" for eye in "LR" for axis in "xy")
    header += "".join(f",L{part}3d{axis}" for part in ("GazePos", "EyePos") for axis in "xyz")
    rows = [
        f"{index * 3333},0,0,{x},{y},{x},{y},{500 * x - 250},{300 - 300 * y},20,0,150,620"
        for index, (x, y) in enumerate([(0.5, 0.5), (0.9, 0.2), (0.1, 0.3), (0.4, 0.8)])
    ]
    screen = read_trace(save("\n".join([header, *rows]))).screen
    assert (*screen.size_mm, screen.distance_mm) == pytest.approx((500, 300, 600))
    assert read_trace(save("\n".join([header, *rows[:2]]))).unit == "norm"


@pytest.mark.parametrize("frame", ["in_user_coordinate_system", "in_user_coordinates"])
def test_the_pro_sdk_and_titta_spell_points_in_space_differently(save, frame):
    header = "device_time_stamp,left_gaze_point_on_display_area_x,left_gaze_point_on_display_area_y"
    header += "".join(f",left_gaze_{part}_{frame}_{axis}" for part in ("point", "origin") for axis in "xyz")
    rows = "\n0,0,0,0,300,0,9,9,600\n8000,1,0,500,300,0,9,9,600\n16000,0,1,0,0,0,9,9,600"
    screen = read_trace(save(header + rows)).screen
    assert (*screen.size_mm, screen.distance_mm) == pytest.approx((500, 300, 600))


def test_pro_lab_above_1000_hz_is_timed_by_the_tracker(save):
    text = "Recording timestamp [ms],Eyetracker timestamp [μs],Gaze point X,Gaze point Y\n"
    text += "".join(f"{row * 833 // 1000},{row * 833},1,1\n" for row in range(12))
    assert read_trace(save(text)).samples.rate_hz == pytest.approx(1200, abs=1)


def test_a_list_of_events_is_named_as_such(save):
    with pytest.raises(BadInputError, match="events, not samples"):
        read_trace(save("id,start_timestamp,duration,norm_pos_x,norm_pos_y\n1,3.0,200,0.5,0.5\n"))


ASC = "MSG\t1 GAZE_COORDS 0 0 9 9\nSTART\t1\tLEFT\n1\t2.0\t3.0\t4.0\n2\t.\t.\t0.0\nEND\t3\tRES\t9\t9\n"
PLAIN = "time_s,left_x_deg,left_y_deg,left_pupil\n0,1.5,2,900\n1,,,\n"
EDITS = st.tuples(
    st.floats(0, 1), st.integers(0, 12), st.sampled_from([*'\n\t,;".-09e# \0é', "", "1e18", "nan"])
)


@settings(max_examples=500)
@given(
    st.sampled_from([ASC, PLAIN, *(file[0] for file in FILES.values())]),
    st.lists(EDITS, min_size=1, max_size=3),
)
@pytest.mark.filterwarnings("error")
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, text, edits):
    for place, length, insertion in edits:
        at = int(place * len(text))
        text = text[:at] + insertion + text[at + length :]
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_text(text, encoding="utf-8")
    try:
        trace = read_trace(path)
    except BadInputError:
        return
    assert (np.diff(trace.samples.time) > 0).all()
    assert json.dumps(summarise(trace), allow_nan=False)


@pytest.mark.parametrize(
    ("pattern", "samples", "rate_hz", "eyes", "valid", "unit"),
    [
        ("bids/**/*_physio.tsv.gz", 51, 10, 1, 1, "deg"),
        ("eyelink/binoRemote250*", 5125, 250, 2, 1, "deg"),
        ("eyelink/mono1000*", 3619, 1000, 1, 1, "deg"),
        ("gazepoint/opengaze*", 313, 61, 2, 1, "norm"),
        ("gazepoint/*all_gaze*", 1165, 61, 1, 0.974, "norm"),
        ("pupil_cloud/gaze*", 3385, 200, 1, 0.968, "deg"),
        ("pupil_core/gaze*", 2054, 325, 2, 0.785, "deg"),
        ("smi/*.gz", 10939, 55.6, 2, 0.941, "deg"),  # its header says 60, but most steps take 19 ms
        ("tobii_prolab/eyet4*", 6909, 120, 2, 0.933, "deg"),
        ("tobii_prolab/fusion*", 7200, 120, 2, 0.492, "deg"),
        ("tobii_studio/*.tsv", 8, 60, 2, 0, "px"),
        ("tobii_tx300_sdk/*.gz", 1210, 300, 2, 0.907, "deg"),
    ],
)
def test_real_files(corpus, pattern, samples, rate_hz, eyes, valid, unit):
    (path,) = (corpus / "formats").glob(pattern)
    facts = summarise(read_trace(path))
    assert (facts["samples"], facts["eyes"], facts["unit"]) == (samples, eyes, unit)
    assert facts["rate_hz"] == pytest.approx(rate_hz, rel=0.01)
    assert facts["valid_fraction"] == pytest.approx(valid, abs=0.001)
