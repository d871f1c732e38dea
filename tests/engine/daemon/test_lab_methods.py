"""What `gazekey lab` asks of the engine changes nothing, and is for root alone."""

import asyncio
from dataclasses import replace

import pytest

from gazekey.common.face_model import FIRST_FACE_MODEL
from gazekey_attacks.actors import impostor
from gazekey_attacks.lab.filming import parts_of
from gazekey_sim.actors import genuine
from support.attempts import facts_of, hurry_the_sandbox
from support.outside import AREA, call, counters, join, needs_root, owners_tries


def stored(box):
    return {file: file.read_bytes() for file in (box.folder / "state").glob("[!.]*") if file.is_file()}


async def attempt(box):
    """The engine's answer, and the verdict in its file."""
    caller = await join(box)
    caller.draw_on(box)
    for part in parts_of(box.look):
        await caller.call("LabLook", part)
    answer = await caller.call("LabAttempt", "alice", AREA)
    caller.bus.disconnect()
    return answer, facts_of(answer.pop("file"))["status"]


async def until_accepted(box):
    box.seat(genuine)
    for _ in owners_tries():
        answer, status = await attempt(box)
        if status == "match":
            return answer
    pytest.fail("The owner was refused three times.")


def test_a_pass_and_a_failure_get_the_same_answer_and_change_nothing(box, monkeypatch):
    hurry_the_sandbox(monkeypatch)
    for _ in range(5):  # so gaze is off
        counters(box).count_attempt(box.alice)
    before = stored(box)
    box.seat(impostor)
    refused, status = asyncio.run(attempt(box))
    assert status == "no-match"
    assert asyncio.run(until_accepted(box)) == refused
    assert (refused["status"], refused["simulated"]) == ("ok", True)
    assert stored(box) == before
    assert call(box, "Status", "alice")["status"] == "password-due"


@needs_root
def test_the_user_herself_may_not_call(box):
    for words in (["LabEnroll", "alice", AREA], ["LabLook", "{}"], ["LabAttempt", "alice", AREA]):
        answer = call(box, *words, uid=box.alice.uid)
        assert answer == {"status": "denied", "message": "Only root may record. Run it with sudo."}


def test_a_bad_look_is_refused_and_leaves_no_file(box):
    async def statuses(parts):
        caller = await join(box)
        sent = {(await caller.call("LabLook", part))["status"] for part in parts}
        return sent, (await caller.call("LabAttempt", "alice", AREA))["status"]

    assert asyncio.run(statuses([])) == (set(), "invalid")
    assert asyncio.run(statuses([" " * 6000] * 170)) == ({"ok", "invalid"}, "invalid")
    assert asyncio.run(statuses(parts_of(replace(box.look, face_model=FIRST_FACE_MODEL))))[1] == "outdated"
    assert not list((box.folder / "state").glob("*.zip"))
