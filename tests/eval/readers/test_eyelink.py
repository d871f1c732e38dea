import gzip

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

from gazekey.common.errors import BadInputError
from gazekey.recordings.geometry import Screen
from gazekey_eval.readers.options import ReadOptions
from gazekey_eval.readers.read import read_recording, read_trace

TOP = "** CONVERTED FROM a.edf\n** DATE: Mon Mar  4 10:00:00 2024\n**\n\nMSG\t5 DISPLAY_COORDS 0 0 999 799\n"
CENTRE = "  500.0\t  400.0\t  900.0"
ASIDE = "  540.0\t  320.0\t  800.0"  # at 40 pixels a degree, 1 right and 2 up
LOST = "   .\t   .\t    0.0"


def block(start, rows, eyes="LEFT", *, rate=500, promise="", tail="\t...", resolution="40.00\t40.00"):
    samples = "".join(f"{start + index * 1000 // rate}\t{row}{tail}\n" for index, row in enumerate(rows))
    return (
        f"START\t{start} \t{eyes}\tSAMPLES\tEVENTS\nPRESCALER\t1\nPUPIL\tAREA\n"
        f"SAMPLES\tGAZE\t{eyes}{promise}\tRATE\t{rate}.00\tTRACKING\tCR\tFILTER\t2\n"
        f"{samples}END\t{start + 99} \tSAMPLES\tEVENTS\tRES\t{resolution}\n"
    )


SIMPLE = TOP + block(100, [CENTRE, ASIDE])
ODDITIES = {
    "none": SIMPLE,
    "header columns that are absent": TOP + block(100, [CENTRE, ASIDE], promise="\tHTARGET"),
    "events that end without starting": SIMPLE.replace(
        "102\t", "EFIX L   40\t100\t60\t1.0\t2.0\t900\nEBLINK L 1\t2\t2\nESACC L  1\t2\t2\t.\t.\t.\t.\n102\t"
    ),
    "a block that ends without starting": TOP
    + "END\t50 \tSAMPLES\tRES\t9\t9\n"
    + block(100, [CENTRE, ASIDE]),
    "an empty date": SIMPLE.replace(" Mon Mar  4 10:00:00 2024", ""),
    "no preamble": SIMPLE[SIMPLE.index("MSG") :],
    "no status column": TOP + block(100, [CENTRE, ASIDE], tail=""),
    "trailing status columns": TOP
    + block(100, [CENTRE, ASIDE], tail="\tI.C \t 4717.0\t 2908.0\t  611.2 M.....T......"),
    "status on some lines only": SIMPLE.replace("800.0\t...", "800.0\t127.0\t.C.\t.............."),
    "a message over two lines": SIMPLE.replace("START", "MSG\t9 Look at the\n3 dots\nSTART"),
    "a message in Latin-1": SIMPLE.replace("102\t", 'MSG\t101 "Zoë\n102\t').encode("latin-1"),
    "spaces for tabs": SIMPLE.expandtabs(),
    "gaze coordinates of their own": (TOP + "MSG\t6 GAZE_COORDS -500.00 -400.00 499.00 399.00\n")
    + block(100, ["0.0\t0.0\t900.0", "40.0\t-80.0\t800.0"]),
}


@pytest.mark.parametrize("oddity", ODDITIES)
def test_oddities_change_nothing(save, oddity):
    recording = read_recording(save(ODDITIES[oddity], "a.asc"))
    assert_allclose(recording.time, [0, 0.002])
    assert_allclose(recording.gaze[:, 0], [[0, 0], [1, 2]], atol=0.002)
    assert_array_equal(recording.pupil[:, 0], [900, 800])


def test_dots_are_missing_values(save):
    recording = read_recording(
        save(TOP + block(100, [f"{LOST}\t{ASIDE}", f"{CENTRE}\t{LOST}"], "LEFT\tRIGHT"))
    )
    assert_allclose(recording.gaze, [[[nan, nan], [1, 2]], [[0, 0], [nan, nan]]], atol=0.002)
    assert_array_equal(recording.pupil, [[nan, 800], [900, nan]])


def test_the_tracked_eye_changes_between_blocks(save):
    blocks = (
        block(100, [ASIDE], "RIGHT")
        + block(200, [CENTRE])
        + block(300, [f"{ASIDE}\t{CENTRE}"], "LEFT\tRIGHT")
    )
    assert_allclose(read_recording(save(TOP + blocks)).gaze[..., 0], [[nan, 1], [0, nan], [1, 0]], atol=0.002)


@pytest.mark.parametrize("rows", [0, 1])
@pytest.mark.parametrize("resolution", ["   .\t   .", "0.00\t0.00", "3.00\t3.00"])
def test_a_tiny_first_block_sets_neither_rate_nor_scale(save, rows, resolution):
    recording = read_recording(
        save(TOP + block(10, [ASIDE] * rows, resolution=resolution) + block(900, [ASIDE] * 20))
    )
    assert len(recording.time) == 20 + rows
    assert recording.rate_hz == pytest.approx(500)
    assert_allclose(recording.gaze[-1, 0], [1, 2], atol=0.002)


def test_2000_hz_with_whole_millisecond_stamps(save):
    assert_allclose(read_recording(save(TOP + block(100, [CENTRE] * 6, rate=2000))).time, np.arange(6) / 2000)


def test_an_unfinished_file_needs_the_geometry(save):
    path = save(SIMPLE[: SIMPLE.index("END")])
    assert read_trace(path).geometry.endswith("--screen-mm, --distance-mm")
    assert read_recording(path, ReadOptions(Screen((1000, 800), None, 80))).gaze[1, 0, 1] == pytest.approx(45)


def test_half_a_geometry_is_not_ignored(save):
    with pytest.raises(BadInputError, match="--screen-mm"):
        read_recording(save(SIMPLE), ReadOptions(Screen(distance_mm=600)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TOP + block(100, []), "no samples"),
        (SIMPLE.replace("GAZE", "HREF"), "line 9: the samples are not GAZE"),
        (SIMPLE.replace("PRESCALER\t1", "PRESCALER\t10"), "line 7: only PRESCALER 1"),
        (SIMPLE.replace("102\t", "100\t"), "line 11: time is 100, not later"),
        (SIMPLE.replace("540.0", "54o.0"), "line 11: left x is '54o.0'"),
        (SIMPLE.replace("LEFT", "LEFT\tRIGHT"), "line 10: 7 cells are expected"),
        (SIMPLE + f"300\t{CENTRE}\n", "line 13: a sample stands outside"),
        (
            SIMPLE + "MSG\t200 GAZE_COORDS 0 0 1919 1079\n" + block(300, [CENTRE]),
            "line 18: .*coordinates changed",
        ),
    ],
)
def test_bad_files(save, content, message):
    with pytest.raises(BadInputError, match=message):
        read_recording(save(content))


def test_real_saccades_have_the_size_that_the_tracker_reports(corpus):
    ratios = []
    for path in (corpus / "formats/eyelink").glob("*.asc.gz"):
        recording = read_recording(path)
        lines = gzip.decompress(path.read_bytes()).decode().splitlines()
        stamps = [line.split()[0] for line in lines if line[:1].isdigit()]
        assert len(recording.time) == len(stamps)
        for words in map(str.split, lines):
            if words[:1] == ["ESACC"] and "." not in words and float(words[9]) > 2:
                eye = recording.gaze[:, -1 if words[1] == "R" else 0]
                move = eye[stamps.index(words[3])] - eye[stamps.index(words[2])]
                ratios.append(np.hypot(*move) / float(words[9]))
    assert len(ratios) == 239
    assert_allclose(ratios, 1, atol=0.04)


@pytest.mark.parametrize(
    ("cells", "gaze"),
    [
        ("1.0\t2.0\t900.0\t...", [[1, 2]]),
        ("1.0\t2.0\t900.0\t3.0\t4.0\t127.0\t.C.", [[1, 2]]),  # with velocities and input
        ("1.0\t2.0\t900.0\t3.0\t4.0\t800.0\t.....", [[1, 2], [3, 4]]),
    ],
)
def test_samples_alone_show_their_eyes_by_their_status(save, cells, gaze):
    trace = read_trace(save("".join(f"{100 + row // 2}\t{cells}\n" for row in range(8))))
    assert (trace.unit, trace.samples.gaze[0].tolist()) == ("px", gaze)
    assert trace.samples.rate_hz == pytest.approx(2000)


@pytest.mark.parametrize(
    ("content", "option"),
    [("100\t1.0\t2.0\t900.0\n", "-s"), (TOP + "100\t1.0\t2.0\t900.0\n", "-s"), (TOP + block(100, []), "-e")],
)
def test_a_partial_conversion_names_the_option(save, content, option):
    with pytest.raises(BadInputError, match=f"edf2asc, without {option}"):
        read_trace(save(content, "a.asc"))


def test_a_lost_eye_may_be_written_as_a_number(save):
    recording = read_recording(save(TOP + block(100, [CENTRE, "-1.0\t-1.0\t0.0"])))
    assert np.isnan(recording.gaze[:, 0, 0]).tolist() == [False, True]
