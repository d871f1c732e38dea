"""Files that share a vendor's headings but mean something else, and files that are no recording."""

import numpy as np
import pytest

from gazekey.common.errors import BadInputError
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.read import read_trace

TOBII = "TimeStamp,GazePointXLeft,GazePointYLeft,ValidityLeft,GazePointXRight,GazePointYRight,ValidityRight\n"
GAZEPOINT = "TIME,FPOGID,BPOGX,BPOGY,BPOGV\n"
PRO_LAB = "Recording timestamp,Participant name,Recording name,Gaze point X,Gaze point Y\n0,Jo,first,1,1\n"
PLAIN = "time_s,left_x_deg,left_y_deg\n0,1,1\n1,1,1\n"
PUPIL = "confidence,norm_pos_x,norm_pos_y"
SDK = "system_time_stamp,left_gaze_point_on_display_area_x,left_gaze_point_on_display_area_y\n"
REFUSED = {
    "validity as a flag": (
        TOBII + "0,5,5,1,5,5,1\n8,-1,-1,0,-1,-1,0\n",
        "line 2: ValidityLeft is 1, .* flag",
    ),
    "psychopy": ("Session Start\n" + TOBII + "0,nan,nan,0,0.1,0.1,1\n", "PsychoPy's log"),
    "gazepoint fixations": (GAZEPOINT + "0.2,1,0,0,1\n0.4,2,0,0,1\n0.7,3,0,0,1\n", "Give all_gaze.csv"),
    "gazepoint filter": ("TIME,FPOGX,FPOGY\n0,1,1\n", "Export BPOGX"),
    "glasses in pixels": (
        "Recording timestamp,Gaze point X,Gaze point Y,Gyro X\n0,1,1,\n",
        "glasses. Export Gaze direction",
    ),
    "gaze on the stimulus": (
        "Recording timestamp,Gaze point X (MCSnorm),Gaze point Y (MCSnorm)\n0,1,1\n",
        "on the stimulus",
    ),
    "pro lab without gaze": ("Recording timestamp,Eye movement type\n0,Fixation\n", "Tick Gaze point"),
    "pupil positions": (f"pupil_timestamp,eye_id,{PUPIL}\n1,0,1,0,0\n", "eye cameras"),
    "old pupil positions": (f"timestamp,id,{PUPIL}\n1,0,1,0,0\n", "eye cameras"),
    "pupil surface": ("gaze_timestamp,x_norm,y_norm,on_surf\n1,0,0,True\n", "on a surface"),
    "pupil fixations": (f"world_timestamp,duration,{PUPIL}\n1,200,1,0,0\n", "events, not samples"),
    "begaze events": ("Trial,Event Duration [ms]\nTrial001,200\n", "events, not samples"),
    "sdk pairs": ('system_time_stamp,left_gaze_point_on_display_area\n1,"(0.5, 0.5)"\n', "pair in one cell"),
    "sdk in milliseconds": (SDK + "".join(f"{8 * row},0,0\n" for row in range(12)), "another unit"),
    "two recordings": (
        PRO_LAB + "0,Jo,second,1,1\n",
        "line 3: Recording name changes from 'first' to 'second'",
    ),
    "two people on one clock": (PRO_LAB + "8,Al,first,1,1\n", "line 3: .*'Jo' to 'Al'.* several recordings"),
    "joined files": (PLAIN + PLAIN, "line 4: the header comes again"),
    "a clock that restarts": (PLAIN + "0,1,1\n", "line 4: .*another recording or trial starts"),
    "two pupil recordings": (
        f"gaze_timestamp,{PUPIL}\n5,1,0,0\n9,1,0,0\n6,1,0,0\n",
        "line 4: .*another recording",
    ),
    "thousands points": (
        PRO_LAB + "8,Jo,first,1.037,540\n",
        "line 3: .* 1.037, whose point may mark thousands",
    ),
    "a short file's total": (
        PRO_LAB + "700,,,1,1\n710,,,1,1\n720,,,1,1\n2130,,,4,4\n",
        "line 6: this row totals",
    ),
    "a line break in a cell": (PRO_LAB + '8,"J\no",first,1,1\n', "line 3: .* line break"),
    "a zero byte": (PLAIN + "2,1\0,1\n", "line 4: a zero byte"),
    "no header": ("1 2 3\n4 5 6\n", "no header"),
    "no header, but words": ("0,1e-3,NaN,fix\n1,2,3,fix\n", "no header"),
    "messages like eyelink's": ("stamp\tx\ty\nMSG\t2024-03-04 10:00\tgo\n", "columns stamp, x, y"),
    "json lines": ('{"type":"gaze","timestamp":0.1}\n', "JSON"),
    "edf": (b"SR_RESEARCH_1000FILE\n\0", "edf2asc"),
    "workbook": (b"PK\x03\x04\x14\0", "workbook"),
    "hdf5": (b"\x89HDF\r\n\x1a\n\0", "HDF5"),
    "utf-16 unmarked": (PLAIN.encode("utf-16-le"), "UTF-16"),
    "lfs": ("version https://git-lfs.github.com/spec/v1\nsize 9\n", "git lfs pull"),
    "annex": ("/annex/objects/MD5E-s9--0.tsv.gz\n", "datalad get"),
    "web page": ("\n<!DOCTYPE html>\n<p>a, b", "web page"),
    "picture": (b"\xff\xd8\xff\xe0\0\x10JFIF", "a video, a picture"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_the_refusal_names_the_cause(save, name):
    content, cause = REFUSED[name]
    with pytest.raises(BadInputError, match=cause):
        read_trace(save(content))


def test_columns_cannot_be_named_without_a_header(save):
    with pytest.raises(BadInputError, match="it has no header"):
        read_trace(save("0,1,2\n"), ReadOptions(columns={"time_ms": "t"}))


def test_a_second_recording_is_found_far_into_a_file(save):
    rows = "".join(f"{row},Jo,first,1,1\n" for row in range(1, 70_000))
    with pytest.raises(BadInputError, match="line 70002: Recording name changes"):
        read_trace(save(PRO_LAB + rows + "70000,Jo,second,1,1\n"))


def test_a_label_may_stand_only_once(save):
    assert len(read_trace(save(PRO_LAB + "8,,,1,1\n16,JO ,first,1,1\n")).samples.time) == 3


def test_gazepoint_samples_may_each_name_their_fixation(save):
    assert len(read_trace(save(GAZEPOINT + "0,1,0,0,1\n0.016,2,0,0,1\n")).samples.time) == 2


def test_tobii_code_1_is_still_seen(save):
    gaze = read_trace(save(TOBII + "0,5,5,1,5,5,3\n8,5,5,0,5,5,0\n")).samples.gaze
    assert np.isfinite(gaze[..., 0]).tolist() == [[True, False], [True, True]]
