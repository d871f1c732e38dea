"""The engine just after an upgrade from 0.3: every look is outdated, and the face model may be missing."""

import asyncio
import shutil
from dataclasses import replace

import pytest

from gazekey.auth.admission import Account, Session
from gazekey.common.face_model import FIRST_FACE_MODEL
from gazekey.daemon.renewals import Renewals
from gazekey.models import catalogue
from gazekey.store.templates import Templates
from gazekey_sim.actors import nobody
from support.outside import AREA, call, cli, eventually, join, me, needs_root
from support.pam_program import GAZE_ALONE, SECOND_FACTOR, call_pam

ENROL = ("Enroll", "alice", "", False, AREA)


@pytest.fixture
def old(box):
    Templates(box.vault).write(box.alice, {"old": replace(box.look, face_model=FIRST_FACE_MODEL)})
    return box


def test_without_the_face_model_the_engine_reports_lists_and_deletes_and_then_takes_it_up(old, models):
    folder = old.folder / "models"
    folder.mkdir()
    for model in (catalogue.DETECTOR, catalogue.MESH, catalogue.IRIS):
        shutil.copy(models / model.name, folder)
    old.restart_engine(models=folder)
    status = cli(old, "status")[1]
    assert "Run: gazekey enroll" in status
    assert f"Run: sudo gazekey models fetch --to {folder}" in status
    assert cli(old, "list") == (0, "old  (from an older gazekey, and not used. Run: gazekey enroll)\n")
    assert "Run: gazekey enroll" in call_pam(old, GAZE_ALONE).shown[0]
    assert not call_pam(old, GAZE_ALONE, silent=True).shown
    eventually(lambda: "Run: gazekey enroll" in old.monitor.written, 5)
    assert "models fetch" in call(old, *ENROL)["message"]
    assert call(old, "Delete", "alice", "old")["status"] == "ok"

    Templates(old.vault).write(old.alice, {"new": old.look})
    assert [call(old, *asked)["status"] for asked in (("Status", "alice"), ("Watch", "alice"))] == [
        "damaged"
    ] * 2
    for name in (catalogue.EMBEDDER_FILE, catalogue.EMBEDDER_CHECKSUM_FILE):
        (folder / name).symlink_to(models / name)
    assert call(old, "Status", "alice")["status"] == "ok"


def give_password(box, typed=None):
    code, shown = call_pam(box, SECOND_FACTOR, typed or box.password)
    assert code != 0
    return shown[-1]


@needs_root
def test_a_second_factor_users_password_allows_one_enrolment_and_nothing_else(old):
    def enrol():
        return call(old, *ENROL, uid=old.alice.uid)["status"]

    old.desktop.polkit_agrees = False  # as with no agent
    old.seat(nobody)
    give_password(old, "wrong")
    call(old, "ConfirmPassword", "alice", False)  # any first-factor password does that
    call(old, "CheckAfterPassword", "alice", me(), AREA, uid=old.alice.uid)
    old.desktop.sessions.append(Session("2", old.alice.uid, "user", remote=True))
    give_password(old)
    old.desktop.sessions.pop()
    assert enrol() == "denied"

    assert "within two minutes, and without sudo, run: gazekey enroll" in give_password(old)
    assert call(old, "Delete", "alice", "", uid=old.alice.uid)["status"] == "denied"
    assert [enrol(), enrol()] == ["no-face", "denied"]
    assert "the password alone lets 'alice' replace" in (old.folder / "engine.log").read_text()

    Templates(old.vault).write(old.alice, {**Templates(old.vault).read(old.alice), "new": old.look})
    assert "Enter for gaze" in give_password(old)
    assert enrol() == "denied"


@needs_root
def test_the_password_at_polkits_own_prompt_allows_the_enrolment_that_is_waiting(old):
    old.desktop.polkit_agrees = None
    old.seat(nobody)

    async def scene():
        enrolment = asyncio.create_task((await join(old, old.alice.uid)).call(*ENROL))
        await asyncio.to_thread(eventually, lambda: old.desktop.polkit_requests)
        await asyncio.to_thread(give_password, old)
        return await asyncio.wait_for(enrolment, 30)

    assert asyncio.run(scene())["status"] == "no-face"


def test_a_renewal_is_one_users_for_two_minutes():
    now, alice = 0, Account("alice", 1000)
    renewals = Renewals(lambda: now)
    for waited, taken in ((119, True), (120, False)):
        renewals.allow(alice)
        now += waited
        assert not renewals.take(Account("bob", 1001))
        assert renewals.take(alice) is taken
