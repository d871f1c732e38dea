import io
import json
import zipfile
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from click.testing import CliRunner

from gazekey.auth import head_turn
from gazekey.auth.challenge.targets import TargetPool
from gazekey.auth.liveness import relief
from gazekey.auth.policy import STANDARD, Policy
from gazekey.cli import main
from gazekey.common.errors import BadInputError
from gazekey.common.outcome import Status
from gazekey_eval.measures.attempts import judge, measures_of
from gazekey_sim.actors import genuine
from gazekey_sim.sandbox.sandbox import FIRST_OWNER
from gazekey_sim.visit import Visit
from support.attempts import altered, facts_of, record_login

# A rendered person's accepted login, as commit 64a9767 wrote it, from a small camera. It is deflated.
OLD = Path(__file__).with_name("version-0.3.zip")
OLD_FRESHNESS = 15.0


def evaluate(*paths, as_json=True):
    result = CliRunner().invoke(main, ["evaluate", "attempts", *map(str, paths), *["--json"] * as_json])
    return result.exit_code, json.loads(result.stdout) if as_json else result.output


@pytest.fixture(scope="module")
def recorded(tmp_path_factory, enrolled_look, networks):
    """The first accepted login of the owner, in a window that waited for its key; and its file."""
    path = tmp_path_factory.mktemp("attempts") / "owner.zip"
    for sitting in range(3):  # an owner fails now and then
        visit = Visit(genuine, FIRST_OWNER, [sitting], fps=15)
        login = record_login(path, visit, enrolled_look, networks, key_at=0.6)
        if login.outcome.status is Status.MATCH:
            return path, login
    pytest.fail(f"The owner was refused three times: {login.outcome.message}")


@pytest.fixture
def change(recorded, tmp_path):
    return lambda **changes: altered(recorded[0], tmp_path / "changed.zip", **changes)


def with_alpha(alpha):
    return {"alpha": alpha, "face_threshold": STANDARD.face_threshold}


def test_a_replay_measures_just_what_the_login_did(recorded):
    path, login = recorded
    status, printed = evaluate(path, path.parent)
    (file,) = printed["files"]
    assert (status, printed["accepted"], printed["changed"]) == (0, 1, 0)
    assert (file["measures"], file["seconds"]) == (measures_of(login), login.outcome.details["seconds"])
    assert path.stat().st_size < sum(np.prod(shape) for _, shape in facts_of(path)["reads"] if shape) / 4


def test_a_break_in_whose_recording_ends_early_does_not_look_fixed(recorded, change):
    path = change(reads=facts_of(recorded[0])["reads"][:30])
    status, printed = evaluate(path)
    assert (status, printed["accepted"], printed["refused"], printed["no_verdict"]) == (1, 0, 0, 1)
    assert printed["files"][0]["accepted"] is None
    text = evaluate(path, as_json=False)[1]
    assert "No verdict. The recording ends" in text
    assert "Accepted:" not in text


def test_a_verdict_that_flips_either_way_exits_1(change):
    status, printed = evaluate(change(strictness={"alpha": STANDARD.alpha, "face_threshold": 0.01}))
    assert (status, printed["refused"], printed["changed"]) == (1, 1, 1)
    status, printed = evaluate(change(status="no-match", told="The head did not turn."))
    assert (status, printed["accepted"], printed["changed"]) == (1, 1, 1)


def test_an_attempt_without_a_face_is_no_refusal(tmp_path, enrolled_look, networks):
    dark = Visit(lambda setting: lambda: np.zeros((480, 640, 3), np.uint8), FIRST_OWNER, [0], fps=2)
    record_login(tmp_path / "nobody.zip", dark, enrolled_look, networks)
    status, printed = evaluate(tmp_path)
    assert (status, printed["refused"], printed["no_verdict"]) == (0, 0, 1)


def test_a_version_that_needs_fewer_dots_waits_for_the_recorded_turn(recorded, change, networks):
    again = judge(change(strictness=with_alpha(0.2)), networks)
    assert again["verdict"] == "accepted", again["message"]
    depth = measures_of(recorded[1])["eyes_deeper_mm"]
    assert again["measures"]["eyes_deeper_mm"] == pytest.approx(depth, abs=0.3)
    assert again["seconds"] < recorded[1].outcome.details["seconds"] - 0.3


def test_a_version_that_needs_more_dots_gives_no_verdict(change, networks):
    again = judge(change(strictness=with_alpha(1e-12)), networks)
    assert (again["verdict"], again["changed"]) == ("no verdict", True)
    assert "needs more dots" in again["message"]


@pytest.mark.slow
def test_spare_dots_serve_a_version_that_needs_more(tmp_path, enrolled_look, networks):
    visit, lenient = Visit(genuine, FIRST_OWNER, [0], fps=15), Policy(alpha=0.01)
    login = record_login(path := tmp_path / "spare.zip", visit, enrolled_look, networks, lenient, spare=True)
    assert judge(path, networks)["measures"] == measures_of(login)
    later = judge(altered(path, tmp_path / "later.zip", strictness=with_alpha(1e-4)), networks)
    assert later["verdict"] != "no verdict"
    assert later["measures"]["freshness"] > -np.log(1e-4) > login.dots.test.evidence
    tints = login.tints
    assert np.diff(tints.times).max() > 2  # the light checks did not see the spare dots' tints


def test_another_pace_gives_no_verdict(recorded, change, networks):
    (look,) = facts_of(recorded[0])["looks"]
    again = judge(change(looks=[look | {"opens": look["opens"] + 0.3}]), networks)
    assert again["verdict"] == "no verdict"
    assert "other dots, or at other times" in again["message"]


@pytest.mark.parametrize(
    ("later", "reason"),
    [
        (lambda chances, dot: np.append(chances, 0), "draws a dot from"),
        (lambda chances, dot: np.where(np.arange(len(chances)) == dot, 0, chances), "could not have drawn"),
    ],
)
def test_dots_that_this_version_could_not_draw_give_no_verdict(
    recorded, networks, monkeypatch, later, reason
):
    dot, today = facts_of(recorded[0])["draws"]["dot"][0], TargetPool.chances_after
    monkeypatch.setattr(TargetPool, "chances_after", lambda *arguments: later(today(*arguments), dot))
    again = judge(recorded[0], networks)
    assert again["verdict"] == "no verdict"
    assert reason in again["message"]


@pytest.fixture
def as_quick_as_then(monkeypatch):
    """The old file ends with the frame that satisfied its version. Today's checks want a longer turn."""
    monkeypatch.setattr(relief, "LEAST_SHARES", (0.3, 0.3))
    monkeypatch.setattr(head_turn, "NEW_POSE_DEG", 0)


def test_an_old_file_that_ends_before_todays_checks_do_has_no_verdict(networks):
    again = judge(OLD, networks)
    assert again["verdict_without_face"] == "no verdict"
    assert again["message"].endswith("The recording ends before this version reaches a verdict.")


def test_a_file_of_version_0_3_is_judged_but_for_its_face(models, as_quick_as_then):
    status, printed = evaluate(OLD)
    (file,) = printed["files"]
    assert (status, printed["accepted"], printed["refused"], printed["no_verdict"]) == (0, 0, 0, 1)
    assert (file["verdict_without_face"], file["verdict_when_recorded"]) == ("accepted", "accepted")
    assert "the face cannot be judged" in file["message"]
    assert file["measures"]["freshness"] == pytest.approx(OLD_FRESHNESS, abs=3)


def test_an_old_file_whose_other_checks_now_fail_is_no_refusal(tmp_path, models, as_quick_as_then):
    (look,) = facts_of(OLD)["looks"]
    status, printed = evaluate(altered(OLD, tmp_path / "old.zip", looks=[look | {"delay": 0.0}]))
    assert (status, printed["refused"], printed["files"][0]["verdict_without_face"]) == (1, 0, "refused")


def test_an_old_file_with_too_few_dots_still_has_its_checks_judged(tmp_path, networks, as_quick_as_then):
    again = judge(altered(OLD, tmp_path / "old.zip", strictness=with_alpha(1e-10)), networks)
    assert again["verdict_without_face"] == "no verdict"
    assert again["message"].endswith("needs more dots than were shown. On the checks for spoofs: Passed.")


def test_an_old_file_is_judged_with_the_look_that_fits_it(tmp_path, networks, as_quick_as_then):
    (look,) = facts_of(OLD)["looks"]
    again = judge(altered(OLD, tmp_path / "old.zip", looks=[look | {"opens": 0.8}, look]), networks)
    assert again["verdict_without_face"] == "accepted"


def test_an_old_look_without_baselines_has_its_dots_judged(tmp_path, networks):
    (look,) = facts_of(OLD)["looks"]
    look = {key: part for key, part in look.items() if key not in ("delay", "contrast", "eye_depth_mm")}
    again = judge(altered(OLD, tmp_path / "old.zip", looks=[look]), networks)
    assert again["message"].endswith("On the dots alone: Passed.")


def test_text_cues_are_refused_by_name(tmp_path, models):
    status, text = evaluate(altered(OLD, tmp_path / "cued.zip", cues=True), as_json=False)
    assert status == 2
    assert "cued.zip was recorded with text cues" in text


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format": 2}, "format is 2"),
        ({"reads": 3}, "no attempt"),
        ({"reads": [[0, None]] * 4001}, "over 4,000 frames"),
        ({"reads": [[0, [9000, 9000, 3]]]}, "is over"),
        ({"reads": [[0, [2000, 2000, 3]]] * 1000}, "come to over"),
        ({"reads": [[float("nan"), None]]}, "the number nan"),
        ({"reads": [[0, None], [0, [2, 2, 3]]]}, "1.bgr is over 12 bytes"),
        ({"strictness": with_alpha(2)}, "alpha"),
        ({"area": [0, 0]}, "no size"),
        ({"looks": []}, "no look"),
        ({"told": " " * 9_000_000}, "attempt.json is over"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, networks, changes, reason):
    with pytest.raises(BadInputError, match=f"bad.zip .*{reason}"):
        judge(altered(OLD, tmp_path / "bad.zip", **changes), networks)


@pytest.mark.parametrize("facts", ["{", "[]", "[" * 100_000])
def test_facts_that_are_no_table_are_refused(tmp_path, networks, facts):
    with pytest.raises(BadInputError, match="no attempt"):
        judge(altered(OLD, tmp_path / "bad.zip", {"attempt.json": facts}), networks)


def test_a_picture_larger_than_stated_is_not_decoded(change, networks):
    PIL.Image.new("RGB", (2000, 2000)).save(bomb := io.BytesIO(), "WEBP", lossless=True, method=0)
    with pytest.raises(BadInputError, match=r"1\.webp is not of the size"):
        judge(change(members={"1.webp": bomb.getvalue()}), networks)


def test_a_packing_without_a_limit_is_refused(tmp_path, networks):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("attempt.json", json.dumps(facts_of(OLD)))
    with pytest.raises(BadInputError, match="another method than deflate"):
        judge(tmp_path / "bad.zip", networks)
