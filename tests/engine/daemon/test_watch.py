"""`gazekey watch` through the real bus."""

import asyncio
import contextlib
import json
import os
import signal
import subprocess
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from gazekey.bus import logind
from gazekey.bus.calls import DAEMON
from gazekey.common.face_model import FIRST_FACE_MODEL
from gazekey.common.sample import Need
from gazekey.continuous.default import load_method
from gazekey.sensors.camera import Frame
from gazekey.store.templates import Templates
from gazekey.vision.observer import Observer
from gazekey.watch.face_sense import IDENTIFY_SECONDS
from gazekey_attacks.actors import impostor
from gazekey_sim.actors import genuine, nobody
from gazekey_sim.tracker import Tracker
from gazekey_sim.world import record
from support.outside import AREA, call, cli, counters, eventually, join, me, needs_root, start


def state(box):
    return call(box, "Status", "alice").get("watch")


@pytest.fixture
def watch(box):
    with contextlib.ExitStack() as stack:

        def watch():
            process = stack.enter_context(start(box, "watch"))
            stack.callback(process.kill)
            eventually(lambda: "Watching." in box.monitor.written)
            return process

        yield watch


@pytest.fixture
def mock_logind(box):
    """python-dbusmock's logind in the place of the sandbox's. Yields a way to read LockedHint."""
    run, bus = box.desktop.wait_for, box.desktop.bus
    run(bus.release_name(logind.NAME))
    command = ["/usr/bin/python3", "-m", "dbusmock", "--system", "--template", "logind"]
    environment = {**os.environ, "DBUS_SYSTEM_BUS_ADDRESS": box.address}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: run(DAEMON.call(bus, "NameHasOwner", "s", logind.NAME))[0])
            mock = logind.MANAGER._replace(interface="org.freedesktop.DBus.Mock")
            (path,) = run(mock.call(bus, "AddSession", "ssusb", "c7", "seat0", box.alice.uid, "alice", True))
            # The template has no GetSessionByPID, and no locker behind LockSession.
            for name, takes, gives, code in [
                ("GetSessionByPID", "u", "o", f"ret = '{path}'"),
                ("LockSession", "s", "", "objects[self.path + '/session/' + args[0]].SetLockedHint(True)"),
            ]:
                run(mock.call(bus, "AddMethod", "sssss", logind.MANAGER.interface, name, takes, gives, code))
            yield lambda: run(logind.session_at(path).properties(bus))["LockedHint"]
        finally:
            process.kill()


def test_a_stranger_who_ignores_the_challenge_is_locked_out_at_no_cost_to_alice(box, mock_logind, watch):
    watch()
    assert not mock_logind()
    box.seat(impostor)
    eventually(lambda: state(box) == "locked")
    assert mock_logind()
    assert "Is it still you?" in box.monitor.written
    assert counters(box).read(box.alice).failures == 0


def test_a_passed_challenge_clears_suspicion_and_a_failed_one_locks(box, watch):
    watch()
    box.seat(impostor)
    eventually(lambda: "Is it still you?" in box.monitor.written)
    box.seat(genuine)
    box.monitor.type("\n")
    eventually(lambda: state(box) == "watching")
    assert not box.desktop.locked
    box.seat(impostor)
    eventually(lambda: "Is it still you?" in box.monitor.written)
    box.monitor.type("\n")
    eventually(lambda: box.desktop.locked)
    assert counters(box).read(box.alice).failures == 1
    box.seat(genuine)
    box.desktop.locked = False
    eventually(lambda: state(box) == "watching")


@pytest.mark.slow
def test_a_covered_camera_locks_after_a_warning(box, watch):
    watch()
    box.seat(nobody)
    eventually(lambda: box.desktop.locked, 60)
    assert "Nobody is seen" in box.monitor.written


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_watcher_locks(box, watch, number):
    watch().send_signal(number)
    eventually(lambda: box.desktop.locked)
    eventually(lambda: not list(box.folder.glob("state/*.lease")))


@pytest.mark.parametrize("number", [signal.SIGKILL, pytest.param(signal.SIGSTOP, marks=pytest.mark.slow)])
def test_a_killed_or_hung_engine_locks(box, watch, number):
    process = watch()
    box.engine.send_signal(number)
    assert process.communicate(timeout=60)[0] == "The engine is gone. Locked.\n"
    assert box.desktop.locked


def test_if_both_are_killed_the_next_engine_locks(box, watch):
    process = watch()
    process.send_signal(signal.SIGSTOP)
    box.engine.kill()
    process.kill()
    assert not box.desktop.locked
    box.restart_engine()
    eventually(lambda: box.desktop.locked)


def test_a_lock_that_nobody_confirms_is_reported(box, watch):
    box.desktop.has_locker = False
    watch()
    box.desktop.sessions.insert(0, box.desktop.sessions[0]._replace(id="2"))  # the user switched away
    eventually(lambda: "DID NOT LOCK" in box.monitor.written)
    assert "NOT confirmed" in (box.folder / "engine.log").read_text()


def test_a_program_that_only_claims_a_lock_gets_a_real_one(box, watch):
    watch()
    box.desktop.claims_lock = True
    eventually(lambda: box.desktop.locked)


def test_a_call_without_a_tracker_says_that_nothing_is_checked(box, watch):
    watch()
    assert "nothing is checked" in cli(box, "watch", "call", "1h")[1]
    assert state(box) == "paused"


def test_strict_security_reaches_the_face_check(box, watch):
    picture = box.seat(genuine).camera.read(1).image
    face = Observer(box.networks).observe(picture, 0, Need.FACE).embedding
    aside = np.linalg.svd(face[None])[2][-1]  # at right angles to it
    angle = 2 * np.arcsin(1.07 / 2)  # a distance between the two levels' neutral ones
    far = replace(box.look, embeddings=(np.cos(angle) * face + np.sin(angle) * aside)[None])
    Templates(box.vault).write(box.alice, {"far": far})
    box.rig.camera_for = lambda visit: SimpleNamespace(
        read=lambda until: Frame(time.monotonic(), picture), close=lambda: None
    )
    box.restart_engine(security="strict")
    watch()
    eventually(lambda: "Is it still you?" in box.monitor.written, 10)


def somebody_else(box):
    return replace(box.look, embeddings=-box.look.embeddings)


def test_a_running_watch_drops_a_deleted_look_and_ends_with_the_last(box, watch):
    Templates(box.vault).write(box.alice, {"own": box.look, "other": somebody_else(box)})
    process = watch()
    assert call(box, "Delete", "alice", "own")["status"] == "ok"
    eventually(lambda: state(box) == "challenge")
    assert call(box, "Delete", "alice", "other")["status"] == "ok"
    assert "The watch has ended. Nothing is enrolled." in process.communicate(timeout=30)[0]
    assert not box.desktop.locked


@needs_root
@pytest.mark.slow
def test_a_running_watch_takes_up_an_added_look(box, watch):
    Templates(box.vault).write(box.alice, {"other": somebody_else(box)})
    watch()
    eventually(lambda: state(box) == "locked")
    assert cli(box, "enroll", "--add", "--no-trial")[0] == 0
    seen = []
    box.rig.on_frame = lambda frame: seen.append(time.monotonic())
    call(box, "ConfirmPassword", "alice", False)  # an unexplained unlock would call the dot
    box.desktop.locked = False
    eventually(lambda: seen and seen[-1] - seen[0] > IDENTIFY_SECONDS + 1)  # a second face check
    assert state(box) == "watching"


def test_older_looks_leave_the_watch_to_the_tracker_and_it_says_so(box, watch):
    templates = Templates(box.vault)
    templates.write(box.alice, {"old": replace(box.look, face_model=FIRST_FACE_MODEL)})
    box.restart_engine(tracker=box.folder / "tracker")
    assert call(box, "Watch", "alice")["status"] == "outdated"
    reading = record(7, day=0, task="reading", seconds=10, tracker=Tracker.PRESETS["remote500"])
    templates.write_eyes(box.alice, load_method().enrol(reading))
    frames = []
    box.rig.on_frame = frames.append
    watch()
    note = "The camera is not used, only the eye tracker. Your enrolment is from an older gazekey"
    assert note in box.monitor.written
    assert note in cli(box, "status")[1]
    assert not frames


def test_pause_resume_and_stop(box, watch):
    process = watch()
    assert cli(box, "watch")[0] == 1
    assert cli(box, "watch", "pause", "5h")[0] == cli(box, "watch", "pause", "45")[0] == 2
    assert cli(box, "watch", "pause", "1h30m") == (0, "The watch is paused for 90 min.\n")
    eventually(lambda: state(box) == "paused")
    assert cli(box, "watch", "resume")[0] == 0
    eventually(lambda: state(box) == "watching")
    assert json.loads(cli(box, "watch", "stop", "--json")[1])["status"] == "ok"
    assert process.wait(30) == 0
    assert not box.desktop.locked


@needs_root
def test_relaxing_the_watch_takes_ones_own_fresh_pass_or_the_password(box, watch):
    watch()
    box.desktop.polkit_agrees = False

    async def scene():
        alice, script = await join(box, box.alice.uid), await join(box, box.alice.uid)

        alice.draw_on(box)

        assert (await alice.call("StopWatch", "alice"))["status"] == "denied"
        assert await alice.passes("Verify", "alice", me(), AREA)
        assert (await script.call("PauseWatch", "alice", 60, False))["status"] == "denied"
        assert await alice.passes("Verify", "alice", me(), AREA)
        assert (await alice.call("PauseWatch", "alice", 60, True))["status"] == "ok"
        assert (await alice.call("PauseWatch", "alice", 60, True))["status"] == "denied"
        assert (await alice.call("PauseWatch", "alice", 10**6, True))["status"] == "invalid"

    asyncio.run(scene())


@needs_root
def test_a_camera_taken_by_a_call_needs_the_password(box):
    box.desktop.polkit_agrees = None

    async def scene():
        alice = await join(box, box.alice.uid)
        watching = asyncio.create_task(alice.call("Watch", "alice"))

        async def told(word):
            await asyncio.to_thread(eventually, lambda: alice.signals and alice.signals[-1].body[0] == word)

        await told("watching")
        (box.folder / "camera").unlink()
        await told("password")
        (asked,) = await asyncio.to_thread(eventually, lambda: box.desktop.polkit_requests)
        box.desktop.answer_polkit(asked, authorized=True)
        await told("paused")
        assert (asked.body[1], box.desktop.locked) == ("org.gazekey.excuse", False)
        watching.cancel()

    asyncio.run(scene())
