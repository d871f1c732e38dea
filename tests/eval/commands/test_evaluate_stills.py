import csv
import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from gazekey.cli import main
from gazekey.common.errors import BadInputError
from gazekey.common.stimulus import Area, Dot
from gazekey_eval.readers.targets import read_targets

HEADER = "person,visit,order,file,target_x,target_y,width_mm,height_mm"
ROWS = [f"p,1,{n},{n}.jpg,{n % 3 / 2},{n // 3 / 2},300.5,170" for n in range(9)]
CLEAN = "\n".join([HEADER, *ROWS])


def test_real_owners_pass_and_real_strangers_do_not(corpus, models, tmp_path):
    file = tmp_path / "attempts.csv"
    words = ["evaluate", "stills", corpus / "webcam/dots/targets.csv", "--attempts", file, "--repeats", 3]
    facts = json.loads(CliRunner().invoke(main, [*map(str, words), "--json"]).stdout)
    shares = {owner: tally["accepted"] / tally["attempts"] for owner, tally in facts["owners"].items()}
    assert min(shares["a"], shares["d"]) >= 0.97
    assert shares["c"] >= 0.9
    assert facts["all_owners"]["median_jumps"] <= 6
    assert facts["strangers"] == {"attempts": 690, "accepted": 0, "median_jumps": None}
    glared = {each["person"] for each in facts["enrolments"] if "lenses mirror" in each["advice"]}
    assert glared == {"c"}
    with file.open() as opened:
        rows = list(csv.DictReader(opened))
    assert list(rows[0]) == ["owner", "sitter", "enrolled_visit", "probe_visit", "accepted", "jumps"]
    assert len(rows) == 19 * 18 * 3


def test_a_refused_enrolment_is_its_owners_rejection(models, tmp_path):

    for number in range(9):
        cv2.imwrite(str(tmp_path / f"{number}.jpg"), np.full((48, 64, 3), 99, np.uint8))
    (tmp_path / "t.csv").write_text("\n".join([CLEAN, *(row.replace("p,1", "p,2") for row in ROWS)]))
    output = CliRunner().invoke(main, ["evaluate", "stills", str(tmp_path / "t.csv")]).stdout
    assert "Owner p: 0 of 20" in output
    assert "Visit 2 of p was refused" in output


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".0", ",0").replace(".5", ",5"),
        "\ufeffMy stills\r\n\r\n" + "\r\n".join([HEADER.upper(), *ROWS[::-1], ",,,"]),
    ],
    ids=["clean", "decimal comma", "title and order"],
)
def test_targets_read_alike_however_they_were_saved(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    (visit,) = read_targets(tmp_path / "t.csv")
    assert visit.area == Area(300.5, 170)
    assert [still.dot for still in visit.stills[:4]] == [Dot(-1, 1), Dot(0, 1), Dot(1, 1), Dot(-1, 0)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("p,1,9,9.jpg,640,0.5,300.5,170", "target_x must be a number from 0 to 1"),
        ("p,1,9,9.jpg,nan,0.5,300.5,170", "target_x must be"),
        ("p,1,8,9.jpg,0.5,0.5,300.5,170", "comes twice"),
        ("p,1,9,9.jpg,0.5,0.5,200,170", "size changes"),
        ("p,2,0,9.jpg,0.5,0.5,200,170", "needs 8 places"),
    ],
)
def test_bad_targets_are_refused_with_the_cause(tmp_path, row, cause):
    (tmp_path / "t.csv").write_text(f"{CLEAN}\n{row}")
    with pytest.raises(BadInputError, match=cause):
        read_targets(tmp_path / "t.csv")
