"""The command line itself, and `config`."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from gazekey.cli import daily, main
from gazekey.common.outcome import Outcome, Status
from gazekey.common.settings import read_settings


def gazekey(*words, **options):
    result = CliRunner().invoke(main, words, prog_name="gazekey", **options)
    return result.exit_code, result.output


@pytest.fixture
def settings_file(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZEKEY_CONFIG", str(path := tmp_path / "engine.toml"))
    monkeypatch.setenv("GAZEKEY_PAM_CONFDIR", str(tmp_path))
    path.write_text("# mine\nmax_failures = 3\n[users]\nalice = 7\n")
    path.chmod(0o644)
    return path


@pytest.mark.parametrize("group", [[], ["evaluate"], ["watch"], ["config"]])
def test_help_cuts_no_line_off(group):
    assert "..." not in gazekey(*group, "--help")[1].partition("Options:")[2]


def test_help_puts_daily_commands_first():
    text = gazekey("--help")[1]
    assert text.index("  practice") < text.index("  setup") < text.index("  campaign")


@pytest.mark.parametrize("words", [["--help"], ["status"], ["config"], ["disable"]])
def test_quick_commands_load_no_numpy(words, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "gazekey", *words]
    environment = {"GAZEKEY_BUS": f"unix:path={tmp_path}/none", "GAZEKEY_CONFIG": f"{tmp_path}/none"}
    loaded = subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stderr
    assert ("click" in loaded, "numpy" in loaded) == (True, False)


@pytest.mark.parametrize(
    ("typed", "meant"), [("enrol", "enroll"), ("practise", "practice"), ("watch stpo", "stop")]
)
def test_a_mistyped_command_gets_a_suggestion(typed, meant):
    code, output = gazekey(*typed.split())
    assert (code, f"Did you mean '{meant}'?" in output) == (2, True)


@pytest.mark.parametrize(
    ("line", "offered"), [("gazekey pra", "practice"), ("gazekey config set secu", "security")]
)
def test_the_shell_completes(line, offered):
    asking = {"_GAZEKEY_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    assert gazekey(env=asking)[1] == f"plain,{offered}\n"


@pytest.mark.parametrize(
    ("words", "typed", "deleted"), [([], "\n", False), ([], "y\n", True), (["--yes"], "", True)]
)
def test_deleting_everything_asks_first(settings_file, monkeypatch, words, typed, deleted):
    asked = []
    monkeypatch.setattr(daily, "ask", lambda method, *_: asked.append(method) or Outcome(Status.OK, ""))
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True, raising=False)
    gazekey("delete", "--all", *words, input=typed)
    assert asked == ["Delete"] * deleted


def test_ctrl_c_at_the_flicker_warning_starts_no_enrolment(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(daily, "ask", lambda *_, **__: Outcome(Status.OK, ""))
    monkeypatch.setattr(daily, "ask_with_dot", lambda *_: pytest.fail("it started"))
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True, raising=False)
    for place in ("click.getchar", "click.termui.getchar"):
        monkeypatch.setattr(place, interrupted)
    code, output = gazekey("enroll")
    assert (code, "flicker" in output) == (1, True)


def test_config_changes_one_setting_and_keeps_the_rest(settings_file):
    assert gazekey("config", "set", "security", "strict")[0] == 0
    assert gazekey("config", "set", "password_hours", "12")[0] == 0
    assert gazekey("config", "unset", "max_failures")[0] == 0
    read = read_settings(settings_file)
    assert (read.security, read.password_hours, read.max_failures, read.users) == (
        "strict",
        12,
        5,
        {"alice": 7},
    )
    assert "# mine" in settings_file.read_text()
    assert 'security = "strict"\n' in gazekey("config")[1]
    assert json.loads(gazekey("config", "--json")[1])["settings"]["max_failures"] == 5


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("securty strict", "nearest is 'security'"),
        ("security lax", '"standard" or "strict"'),
        ("max_failures 6", "from 1 to 5"),
        ("max_failures 2.5", "whole number"),
        ("max_failures 2027-01-01", "whole number"),
        ("max_failures 2 3", "one value"),
        ("ma2018 yes", "true or false"),
        ("camera video0", "absolute path"),
        ("camera /nowhere", "no camera"),
        ("tracker /nowhere", "no eye tracker"),
        ("models /nowhere", "no folder"),
        ("state /tmp", "by hand"),
    ],
)
def test_config_refuses_a_bad_value_by_name_and_writes_nothing(settings_file, words, cause):
    before = settings_file.read_text()
    code, output = gazekey("config", "set", *words.split())
    assert (code, cause in output, settings_file.read_text()) == (2, True, before)


def test_config_mends_a_file_that_stops_the_engine(settings_file):
    settings_file.write_text("securty = 1\n")
    assert gazekey("config")[0] == 2
    assert gazekey("config", "unset", "securty")[0] == 0
    assert gazekey("config")[0] == 0


def test_config_does_not_shut_second_factor_users_out(settings_file):
    (settings_file.parent / "sudo").write_text("auth requisite pam_gazekey.so second_factor\n")
    assert "would refuse" in gazekey("config", "set", "ma2018", "true")[1]
