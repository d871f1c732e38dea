"""Mistakes in a tester's own attack."""

import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import simpy

from gazekey.common.errors import BadInputError
from gazekey.common.stimulus import Dot, Tint
from gazekey_attacks.planning.campaign_file import read_campaign
from gazekey_attacks.planning.plugin import blaming
from gazekey_attacks.running import groundwork
from gazekey_sim.video.screen import Screen

HEAD = """\
import sys
from dataclasses import dataclass, field, replace
from typing import Annotated
import numpy as np
from gazekey_attacks.actors import held
from gazekey_attacks.attack import Attack, Signal
from gazekey_attacks.kinds.light import Lamp
"""
LINE = HEAD.count("\n") + 3  # the first of the class's body
WHERE = {
    "eyes": 'level = "signal", goal = "session"',
    "signal": 'level = "signal"',
    "scene": 'level = "video"',
    "pam": 'level = "pam"',
}
ARGUMENTS = "(self, plot, given):"


@pytest.fixture
def campaign(write, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def campaign(body, where="eyes", more="trials = 1", head="@dataclass(frozen=True)\nclass Mine(Attack):"):
        write(f"{HEAD}{head}\n    {body}\n    blind = True\n", "mine.py")
        return write(f'people = 1\nattack = [{{ kind = "mine:Mine", {WHERE[where]}, {more} }}]')

    yield campaign
    for name in ("mine", "mine_too"):
        sys.modules.pop(name, None)


@pytest.fixture(scope="module")
def victim(models, run_campaign, tmp_path_factory):
    folder = tmp_path_factory.mktemp("victim")
    (folder / "c.toml").write_text('people = 1\nattack = [{ kind = "photo", level = "signal", trials = 1 }]')
    return run_campaign(folder / "c.toml", folder / "run").folder / "progress" / "victim-0.json"


@pytest.fixture
def run(victim, run_campaign, tmp_path):
    def run(file):
        run_campaign(file, tmp_path / "run", "--max-seconds", "0")
        shutil.copy(victim, tmp_path / "run" / "progress")
        return run_campaign(file, tmp_path / "run")

    return run


@pytest.mark.slow
def test_a_failure_names_its_line_and_keeps_the_finished_trials(campaign, run):
    body = f"def signal{ARGUMENTS} return Signal(lambda time: 0j / (plot.stranger - 3))"
    file = campaign(body, "signal", "trials = 2500")
    for done in (run(file), run(file)):  # the second carries on, and does not take the batch for done
        assert done.status == 2
        assert "'mine signal login' failed in trial 2: " in done.output
        assert f"mine.py, line {LINE}, in <lambda>: ZeroDivisionError" in done.output
        assert [row["trial"] for row in done.rows] == ["0", "1"]
        assert done.failed_gates == ["Every trial ran"]


@pytest.mark.parametrize(
    ("where", "answer", "told"),
    [
        ("eyes", "None", "eyes must return a Recording from 0 to 60 s, not None"),
        ("eyes", "plot.at_work(0, 10)", "not one from 0 to 10 s"),
        ("eyes", "replace(r := plot.at_work(0, 60), time=r.time + 100)", "not one from 100 to 160 s"),
        ("eyes", "plot.victim.gazes(1)", "no logins to film"),
        ("eyes", "plot.face_of(1)", "chooses_face"),
        ("eyes", "sys.exit(0)", "SystemExit"),
        ("signal", "lambda time: 0j", "must return a Signal"),
        ("signal", "Signal(lambda: 0j)", "cannot be called"),
        ("signal", "Signal(lambda time: (1, 2))", "complex degrees, or None, not (1, 2)"),
        ("signal", "Signal(lambda time: np.nan)", "not nan"),
        ("signal", "Signal(lambda time: 0j, lambda: np.zeros(512))", "128 finite numbers"),
        ("scene", "np.zeros((480, 640, 3), 'u1')", "a function that gives pictures"),
        ("scene", "lambda: np.zeros((480, 640, 3))", "not a float64 array"),
        ("scene", "lambda: [][0]", "IndexError"),
        ("pam", "lambda: [][0]", "IndexError"),
    ],
)
def test_a_wrong_answer_is_never_counted(campaign, run, where, answer, told):
    done = run(campaign(f"def {where.replace('pam', 'scene')}{ARGUMENTS} return {answer}", where))
    assert (done.status, done.rows) == (2, [])
    assert f"mine.py, line {LINE}" in done.output
    assert told in done.output


def test_a_picture_of_any_size_can_be_held(campaign, run):
    portrait = "plot.seat(given, 0)()[:, 140:500].repeat(4, 0).repeat(4, 1)"
    done = run(campaign(f"def scene{ARGUMENTS} return held({portrait}, given)", "scene"))
    assert [row["ending"] for row in done.rows] == ["not-followed"]


def test_a_setting_may_be_endless_or_bear_a_note(campaign, run):
    body = "most: float = np.inf; size: Annotated[float, 'mm'] = 1"
    head = "@dataclass(frozen=True)\nclass Mine(Lamp):"
    settings = run(campaign(body, more="trials = 1, settings.size = 2", head=head)).report["cases"][0][
        "settings"
    ]
    assert (settings["most"], settings["size"]) == ("Infinity", 2)


def test_any_default_can_be_reported(campaign, run):
    body = (
        "grid: dict = field(default_factory=lambda: {(0, 1): {'b', 'a'}}); "
        "shape: object = np.tanh; rest: object = field(default_factory=object)"
    )
    done = run(campaign(body, head="@dataclass(frozen=True)\nclass Mine(Lamp):"))
    settings = done.report["cases"][0]["settings"]
    assert (done.status, settings["grid"], settings["rest"]) == (0, {"[0, 1]": ["a", "b"]}, "object")


@pytest.mark.parametrize(
    ("decorator", "body", "told"),
    [
        ("@dataclass(frozen=True)", "x = 1", "Mine.x is a setting only if"),
        ("@dataclass(frozen=True)", "x: int = 1; error_mm = 2", "Mine.error_mm is a setting only if"),
        ("", "x: int = 1", "Mine.x is a setting only if"),
        (
            "@dataclass(frozen=True)",
            "x: int = 1; __post_init__ = lambda _: int('')",
            f"line {LINE}, in <lambda>",
        ),
        ("@dataclass", "x: int = 1", "cannot inherit non-frozen"),
        ("@dataclass(frozen=True)", "x: int = unknown", f"mine.py, line {LINE}, in Mine: NameError"),
        ("@dataclass(frozen=True)", "x: 'Unknown' = 1", "annotations of Mine cannot be read"),
        ("@dataclass(frozen=True)", "x: set[int] = ()", "cannot set a field of the type set[int]"),
        ("@dataclass(frozen=True)", "x: int = 1; objection = lambda *_: 1 / 0", f"line {LINE}, in <lambda>"),
    ],
)
def test_a_faulty_class_is_refused_before_any_work(campaign, decorator, body, told):
    file = campaign(body, more="trials = 1, settings.x = 2", head=f"{decorator}\nclass Mine(Lamp):")
    with pytest.raises(BadInputError) as error:
        read_campaign(file)
    assert told in str(error.value)


def test_a_changed_base_class_is_other_code(campaign, write, run_campaign, tmp_path):
    write(f"{HEAD}class Base(Lamp): pass", "mine_too.py")
    file = campaign("pass", head="from mine_too import Base\nclass Mine(Base):")
    assert run_campaign(file, tmp_path / "run", "--max-seconds", "0").status == 1
    write(f"{HEAD}class Base(Lamp): ...", "mine_too.py")
    assert run_campaign(file, tmp_path / "run", "--max-seconds", "0").status == 2


def test_our_own_errors_are_not_blamed_on_the_tester():
    try:
        np.linalg.inv(np.zeros((2, 2)))
    except np.linalg.LinAlgError as error:
        ours = error.with_traceback(error.__traceback__.tb_next)
    guard = blaming("mine", "")
    guard.__enter__()
    assert guard.__exit__(type(ours), ours, ours.__traceback__) is False


def test_the_manuals_attack_on_video_works_as_written(write, run, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "campaigns.md").read_text()
    write(re.search("```python\n(.*?)```", manual, re.DOTALL)[1], "painted.py")
    monkeypatch.setattr(sys, "path", [*sys.path])
    done = run(write('people = 1\nattack = [{ kind = "painted:Painted", level = "video", trials = 1 }]'))
    assert [row["ending"] for row in done.rows] == ["not-live"]  # so with the right face, and after the dots


def test_the_screen_tells_what_it_showed_when():
    screen = Screen(simpy.Environment())
    for stimulus in (Dot(1, 0), Tint(200, 10, 90)):
        screen.show(stimulus, after=1)
    screen.env.run(2)
    assert (screen.dot_at(0.5), screen.tint_at(0.5)) == (None, (0, 0, 0))
    assert (screen.now, screen.dot_at(2), screen.tint_at(2)) == (2, (1, 0), (200, 10, 90))


@pytest.fixture
def no_faces(monkeypatch):
    monkeypatch.setattr(groundwork, "_measure_strangers", lambda cast, people: [[] for _ in people])


@pytest.mark.parametrize(("uses", "attackers"), [("0", {""}), ("plot.stranger", {"1", "2", "3"})])
def test_a_stranger_who_takes_no_part_is_not_counted(campaign, run, no_faces, uses, attackers):
    file = campaign(f"def signal{ARGUMENTS} {uses}; return Signal(lambda time: 0j)", "signal", "trials = 3")
    source = file.with_name("mine.py")
    source.write_text(source.read_text().replace("blind = True", ""))
    assert {row["attacker"] for row in run(file).rows} == attackers


def test_the_cases_of_a_sweep_meet_the_same_rooms_and_dots(campaign, run):
    body = f"idle: int = 0\n    def signal{ARGUMENTS} return Signal(lambda time: 5j * np.sin(3 * time))"
    rows = run(campaign(body, "signal", "trials = 3, tries = 2, sweep.idle = [0, 1]")).rows
    met = [(row["conditions"], row["freshness_score"], row["margin_freshness"]) for row in rows]
    assert met[:6] == met[6:]
    assert len(set(met)) == 6
