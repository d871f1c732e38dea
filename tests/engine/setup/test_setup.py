import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from gazekey.cli import daily, main, system
from gazekey.common import settings
from gazekey.common.errors import GazekeyError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.pam_names import SCREENS
from gazekey.setup import pam_files, pam_profiles, setup
from gazekey.setup.pam_files import Mode, PamFiles
from gazekey.setup.pam_warnings import troubles
from support.outside import cli
from support.video_nodes import VideoNodes

PROFILES = Path(__file__).parents[3] / "packaging/files/usr/share/pam-configs"


@pytest.fixture
def settings_file(tmp_path, monkeypatch):
    for module in (setup, settings):
        monkeypatch.setattr(module, "DEFAULT_FILE", tmp_path / "engine.toml")
    return tmp_path / "engine.toml"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZEKEY_PAM_CONFDIR", str(tmp_path))
    monkeypatch.setattr(pam_files, "second_factor_users", lambda: ["alice"])
    return PamFiles((tmp_path,))


def turn_on(files, mode, more=""):
    """With the lines of the package's own profiles."""
    texts = [(PROFILES / name).read_text() for name in (pam_profiles.PROFILES[mode], pam_profiles.CONFIRM)]
    files.shared.write_text(more + "".join(text.partition("Auth:\n")[2] for text in texts))


def plan(*words, user="alice"):
    result = CliRunner().invoke(main, ["setup", "--dry-run", "--user", user, *words])
    return result.exit_code, result.output


@pytest.mark.parametrize(
    "old",
    [
        "",
        'camera = "/dev/old"\n',
        'camera = [\n  "/dev/a",  # [dock]\n  "/dev/b",\n]\n',
        '"camera" = "/dev/old"\r\n',
    ],
)
def test_naming_a_camera_keeps_the_other_settings(settings_file, old):
    settings_file.write_text(f"# mine\nmax_failures = 3\n{old}[users]\ncamera = 7\n")
    setup._name_cameras([Path("/dev/null"), Path("/dev/zero")])
    read = settings.read_settings(settings_file)
    assert read.camera == (Path("/dev/null"), Path("/dev/zero"))
    assert (read.max_failures, read.users) == (3, {"camera": 7})
    assert "# mine" in settings_file.read_text()


def test_a_missing_or_colourless_camera_is_not_written_down(settings_file, tmp_path_factory, monkeypatch):
    nodes = VideoNodes(tmp_path_factory.mktemp("v"), monkeypatch)
    nodes.plug("infrared", "fixed", video0="GREY")
    for name, reason in (("video9", "no camera"), ("video0", "no colour")):
        with pytest.raises(GazekeyError, match=reason):
            setup._name_cameras([nodes.folder / "dev" / name])
    assert not settings_file.exists()


@pytest.mark.parametrize("mode", Mode)
def test_running_setup_again_keeps_the_mode(files, mode):
    turn_on(files, mode)
    (files.folders[0] / "sddm").touch()
    assert files.mode() is mode
    assert f"gaze {mode.value}\n" in plan()[1]
    assert f"gaze {Mode.FIRST_FACTOR.value}\n" in plan("--no-second-factor")[1]


def test_the_trial_is_the_one_that_is_not_counted(monkeypatch):
    asked, answers = [], [Outcome(Status.OK, "Recognised."), Outcome(Status.NO_MATCH, "")]
    monkeypatch.setattr(system, "ask_with_dot", lambda _, method, *__: asked.append(method) or answers.pop())
    monkeypatch.setattr(system.os, "geteuid", lambda: 0)
    monkeypatch.setattr(setup.Setup, "steps", lambda self: [setup.Step("Try", self._try)])
    assert CliRunner().invoke(main, ["setup", "--no-second-factor"]).exit_code == 0
    assert asked == ["Trial"] * 2


def test_a_line_written_by_hand_counts_and_a_leftover_file_does_not(files):
    (files.folders[0] / "common-auth.pam-old").write_text("auth requisite pam_gazekey.so second_factor\n")
    assert files.mode() is None
    (files.folders[0] / "common-auth.pam-old").rename(files.folders[0] / "sudo")
    assert f"gaze {Mode.SECOND_FACTOR.value}\n" in plan()[1]


def test_second_factor_mode_is_refused_until_root_says_what_the_screens_do(files):
    assert plan("--second-factor")[0] == 0
    (files.folders[0] / "kde").touch()
    code, output = plan("--second-factor")
    assert (code, "refuses its users there: kde" in output) == (2, True)
    assert "take the password alone\n" in plan("--second-factor", "--password-at-screens")[1]
    assert plan("--second-factor", "--no-password-at-screens")[0] == 0
    assert plan("--password-at-screens")[0] == 2
    turn_on(files, Mode.SECOND_FACTOR)
    assert (plan()[0], plan(user="bob")[0]) == (0, 2)


def test_second_factor_mode_is_refused_where_the_password_could_not_be_seen(files):
    turn_on(files, Mode.FIRST_FACTOR, "auth sufficient pam_sss.so\n")
    assert "after_password" in plan("--second-factor", user="from-a-directory")[1]
    assert plan("--second-factor", user="root")[0] == 0
    files.shared.write_text(files.shared.read_text().replace("confirm", "confirm after_password"))
    assert plan("--second-factor", user="from-a-directory")[0] == 0


def test_the_profile_spares_the_console_and_just_the_screens_that_the_client_knows():
    text = (PROFILES / pam_profiles.PROFILES[Mode.SECOND_FACTOR_OFF_SCREENS]).read_text()
    assert f"service in login:{':'.join(SCREENS)}\n" in text


def test_a_stack_that_stayed_in_another_mode_is_not_called_done(files, monkeypatch):
    monkeypatch.setattr(pam_profiles, "_update", lambda *words: None)
    turn_on(files, Mode.FIRST_FACTOR)
    with pytest.raises(GazekeyError, match="edited by hand"):
        pam_profiles.enable(Mode.SECOND_FACTOR, files)


def test_what_would_refuse_somebody_after_an_upgrade_is_named(files):
    turn_on(files, Mode.SECOND_FACTOR)
    assert not list(troubles(files))
    turn_on(files, Mode.SECOND_FACTOR, "auth sufficient pam_sss.so\n")
    (files.folders[0] / "sddm").write_text("auth sufficient pam_gazekey.so cues [python=/a b]\n")
    cues, screens, directory = (trouble.message for trouble in troubles(files))
    assert ("'cues'" in cues, "sddm" in screens, "pam_sss.so" in directory) == (True, True, True)


@pytest.mark.parametrize(("words", "deleted"), [(["--all"], False), (["new"], False), (["old"], True)])
def test_a_second_factor_user_cannot_delete_their_way_in(files, monkeypatch, words, deleted):
    asked, listed = [], Outcome(Status.OK, "", {"looks": ["old", "new"], "outdated": ["old"]})
    monkeypatch.setattr(daily, "ask", lambda method, *_: asked.append(method) or listed)
    turn_on(files, Mode.SECOND_FACTOR)
    result = CliRunner().invoke(main, ["delete", "--user", "alice", *words])
    assert ("Delete" in asked, "would then refuse" in result.output) == (deleted, not deleted)


def test_doctor_names_the_broken_link_and_its_fix(box):
    def findings():
        return {each["link"]: each for each in json.loads(cli(box, "doctor", "--json")[1])["findings"]}

    assert all(findings()[link]["ok"] for link in ("engine", "login", "display", "pam"))
    (box.folder / "camera").unlink()
    stack = box.pam_folder / "gazekey"
    stack.write_text("".join(line for line in stack.read_text().splitlines(True) if "confirm" not in line))
    found = findings()
    assert "--camera" in found["login"]["fix"]
    assert "confirm line" in found["pam"]["message"]
    box.engine.kill()
    box.engine.wait()
    assert "systemctl" in findings()["engine"]["fix"]


def test_pam_files_are_read_as_pam_reads_them(files):
    files.shared.write_bytes(b"# caf\xe9 pam_gazekey.so\nauth optional pam_gazekey.so \\\n confirm\n")
    assert files.module_lines() == [["confirm"]]
