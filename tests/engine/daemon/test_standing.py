"""Practice, disabling, and what a failure costs."""

import json

import pytest

from gazekey.store.templates import Templates
from gazekey_attacks.actors import impostor
from gazekey_sim.actors import genuine
from support.attempts import hurry_the_sandbox
from support.outside import AREA, call, cli, counters, eventually, me, needs_root, start
from support.pam_program import GAZE_ALONE, call_pam


@pytest.fixture(autouse=True)
def _hurried(monkeypatch):
    hurry_the_sandbox(monkeypatch)


def fail(box, times):
    for _ in range(times):
        counters(box).count_attempt(box.alice)


def test_the_last_tries_are_announced_and_status_says_why_they_failed(box):
    fail(box, 3)
    box.seat(impostor)
    assert call_pam(box, GAZE_ALONE, "").shown[-1].endswith("(1 try left)")
    assert "Gaze is now off until you log in by password." in cli(box, "verify")[1]
    assert "failed: The face was not recognised." in cli(box, "status")[1]


def test_practice_serves_a_stranger_and_a_damaged_template_alike_and_counts_nothing(box):
    fail(box, 5)
    box.vault.path(box.alice, "template").write_bytes(b"unread")
    box.seat(impostor)
    code, output = cli(box, "practice", "--json")
    assert (code, json.loads(output)["status"], counters(box).read(box.alice).failures) == (0, "ok", 5)
    assert not box.desktop.polkit_requests


@needs_root
def test_a_practice_login_takes_the_password_and_neither_counts_nor_clears(box):
    fail(box, 2)
    box.desktop.polkit_agrees = False
    assert call(box, "PracticeLogin", "alice", AREA, uid=box.alice.uid)["status"] == "denied"
    assert box.desktop.polkit_requests[0].body[1] == "org.gazekey.practice"
    box.seat(impostor)
    assert json.loads(cli(box, "practice", "--login", "--json")[1])["reason"] == "not-recognised"
    box.seat(genuine)
    assert json.loads(cli(box, "practice", "--login", "--json")[1])["status"] == "ok"
    status = call(box, "Status", "alice")
    assert (status["failures"], "last_failure" in status) == (2, False)


def test_practice_cannot_keep_the_watch_from_the_camera(box):
    assert cli(box, "watch", "status")[0] == 1
    with start(box, "watch") as watcher:
        eventually(lambda: "watch" in call(box, "Status", "alice"))
        assert cli(box, "watch", "status")[1].startswith("Watch: ")
        assert "watch pause" in call(box, "Practice", "alice", AREA)["message"]
        watcher.kill()


@needs_root
def test_disabling_needs_nothing_lasts_and_spares_the_second_factor(box):
    box.desktop.polkit_agrees = False
    assert call(box, "Disable", "alice", uid=1)["status"] == "denied"
    assert call(box, "Disable", "alice", uid=box.alice.uid)["status"] == "ok"
    box.restart_engine()
    assert call(box, "Verify", "alice", me(), AREA)["status"] == "denied"
    assert call_pam(box, GAZE_ALONE, "").shown == []
    assert call(box, "CheckAfterPassword", "alice", me(), AREA)["status"] == "ok"
    assert call(box, "Enable", "alice", uid=box.alice.uid)["status"] == "denied"
    assert "gazekey enable" in cli(box, "status")[1]
    box.desktop.polkit_agrees = True
    assert call(box, "Enable", "alice", uid=box.alice.uid)["status"] == "ok"
    assert call(box, "Check", "alice", me(), AREA)["status"] == "ok"
    assert list(Templates(box.vault).read(box.alice)) == ["look-1"]


def test_doctor_finds_a_sandbox_sound_and_reads_its_settings(box):
    assert cli(box, "doctor")[0] == 0
    box.settings_file.write_text("securty = 1\n")
    assert f"FAIL  settings  {box.settings_file}" in cli(box, "doctor")[1]
