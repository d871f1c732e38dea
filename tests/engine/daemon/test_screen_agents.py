"""Agents on lock and login screens, as the bus and PAM meet them."""

import asyncio
import os
import time
from types import SimpleNamespace

import cv2
import dbus_fast
import numpy as np
import pytest
from dbus_next import Message, Variant

from gazekey.auth.admission import Session
from gazekey.bus.logind import MANAGER
from gazekey.common.bus_names import NAME
from gazekey.common.outcome import Outcome, Status
from gazekey.daemon.agents import QUIET_SECONDS
from gazekey.daemon.chosen_display import ChosenDisplay
from gazekey_sim.sandbox.desktop import SESSIONS
from support.attempts import hurry_the_sandbox
from support.outside import call, counters, eventually, join, needs_root, owners_tries
from support.pam_program import GAZE_ALONE, SECOND_FACTOR, call_pam

ANY, SIZE, DAEMON_UID = ["any", 0.0, 0.0], [310.0, 174.0], 1


def asking(service):
    return "alice", [os.getuid(), os.getpid(), service, "", ""], ANY


async def until(condition):
    await asyncio.to_thread(eventually, condition)


async def agent_of(box, kind="wayland", above_lock=True, uid=None, ready=True):
    agent = await join(box, uid)

    def report_ready(message):
        if ready and message.member in ("Asking", "Starting"):
            agent.reporting = asyncio.create_task(agent.call("DisplayReady"))

    agent.bus.add_message_handler(report_ready)
    agent.draw_on(box)
    agent.serving = asyncio.create_task(agent.call("ServeScreen", SIZE, kind, above_lock))
    await asyncio.sleep(0)
    while (
        not agent.serving.done()
        and (await agent.call("ServeScreen", SIZE, kind, above_lock))["status"] != "busy"
    ):
        pass
    return agent


def names(agent):
    return [signal.member for signal in agent.signals]


def bodies(agent, name):
    return [signal.body for signal in agent.signals if signal.member == name]


def failures(box):
    return counters(box).read(box.alice).failures


def test_only_a_locker_on_a_locked_screen_starts_without_the_windows_key(box):
    async def scene():
        window, shell = await agent_of(box, "x11", False), await agent_of(box, "gnome-shell")
        caller = await join(box)
        assert (await caller.call("Check", *asking("kde")))["screen"]
        assert (await caller.call("Verify", *asking("kde")))["message"] == "The screen is not locked."
        attempt = asyncio.create_task(caller.call("Verify", *asking("sudo")))
        await until(lambda: "Hint" in names(shell))
        box.desktop.locked = True
        box.desktop.announce(LockedHint=True)
        assert (await attempt)["message"] == "The screen was locked."
        assert (await caller.call("Verify", *asking("kde")))["status"] == "busy"
        assert (await caller.call("Verify", *asking("sudo")))["status"] == "no-display"
        assert not {"Starting", "Dot", "Tint"} & set(names(shell))
        await asyncio.sleep(QUIET_SECONDS)
        attempt = asyncio.create_task(caller.call("Verify", *asking("kde")))
        await until(lambda: "Dot" in names(shell))
        box.desktop.announce(LockedHint=False)  # as when Plasma's locker quits
        assert ((await attempt)["status"], bodies(shell, "Starting")) == (
            "cancelled",
            [["Unlock the screen"]],
        )
        assert window.signals == []

    asyncio.run(scene())


def test_a_drawer_that_hangs_or_dies_before_the_dot_costs_no_try(box):
    box.desktop.locked = True

    async def scene():
        agent, caller = await agent_of(box, ready=False), await join(box)
        began = time.monotonic()
        assert (await caller.call("Verify", *asking("kde")))["status"] == "no-display"
        assert time.monotonic() - began < 8
        assert (await caller.call("Check", *asking("kde")))["status"] == "no-display"
        await agent.call("DisplayReady")
        attempt = asyncio.create_task(caller.call("Verify", *asking("kde")))
        await until(lambda: names(agent).count("Starting") == 2)
        agent.serving.cancel()
        agent.bus.disconnect()
        assert "has gone" in (await attempt)["message"]
        assert (failures(box), "Dot" in names(agent)) == (0, False)

    asyncio.run(scene())


def test_only_logind_can_say_that_the_screen_was_locked(box):
    box.desktop.locked = True

    async def scene():
        agent, caller = await agent_of(box), await join(box)
        body = ["org.freedesktop.login1.Session", {"LockedHint": Variant("b", True)}, []]
        for destination in (NAME, None):
            signal = Message.new_signal(
                SESSIONS + "1", "org.freedesktop.DBus.Properties", "PropertiesChanged", "sa{sv}as", body
            )
            signal.destination = destination
            await caller.bus.send(signal)
        attempt = asyncio.create_task(caller.call("Verify", *asking("kde")))
        await until(lambda: "Dot" in names(agent) or attempt.done())
        await agent.call("AnswerDisplay", False)  # Escape
        assert ((await attempt)["status"], (await attempt)["tries_left"]) == ("cancelled", 4)

    asyncio.run(scene())


@needs_root
def test_a_greeters_drawer_serves_a_login_and_learns_no_name(box, monkeypatch):
    hurry_the_sandbox(monkeypatch)
    box.desktop.sessions = [Session("c1", DAEMON_UID, "greeter", remote=False)]
    box.desktop.callers_session = box.desktop.callers_user = None

    async def scene():
        alice = await join(box, box.alice.uid)
        assert (await alice.call("ServeScreen", SIZE, "x11", True))["status"] == "denied"
        agent = await agent_of(box, "terminal", uid=DAEMON_UID)
        assert (await agent.call("Status", "alice"))["status"] == "denied"
        assert (await (await join(box)).call("Enroll", "alice", "", True, ANY))["status"] == "no-display"
        for _ in owners_tries():
            code, shown = await asyncio.to_thread(call_pam, box, GAZE_ALONE, "", service="sddm")
            if code == 0:
                break
        tries = names(agent).count("Starting")
        assert (code, shown[0], "keyring" in shown[1]) == (0, "Password, or Enter for gaze: ", True)
        assert (bodies(agent, "Verdict")[-1][::2], names(agent)[-1]) == ([True, -1], "Finished")
        again = asyncio.create_task(asyncio.to_thread(call_pam, box, GAZE_ALONE, "", service="sddm"))
        await until(lambda: names(agent).count("Starting") > tries)
        await agent.call("AnswerDisplay", False)
        await again
        assert ["keyring" in title for (title,) in bodies(agent, "Starting")] == [True] * tries + [False]
        assert "alice" not in str([signal.body for signal in agent.signals])
        box.desktop.sessions = [Session("2", box.alice.uid, "user", remote=False)]
        assert (await agent.serving)["status"] == "ok"

    asyncio.run(scene())


@pytest.mark.parametrize("request_", [("Enroll", "alice", "", True), ("Practice", "alice")])
def test_the_preview_is_a_mirror_and_is_gone_before_any_dot_or_tint(box, request_):
    frames = []
    box.rig.on_frame = frames.append

    async def scene():
        agent, caller = await agent_of(box), await join(box)
        attempt = asyncio.create_task(caller.call(*request_, ANY))
        await until(lambda: any(advice == "That looks good" for _, advice in bodies(agent, "Preview")))
        assert set(names(agent)) == {"Asking", "Preview"}
        await agent.call("AnswerDisplay", True)
        await until(lambda: "Dot" in names(agent))
        box.desktop.announce(Active=False)
        assert ((await attempt)["message"], caller.signals) == ("Another session took the screen.", [])
        hidden = len(bodies(agent, "Preview"))
        assert (agent.signals[hidden].member, agent.signals[hidden].body) == ("Preview", [b"", ""])
        return bodies(agent, "Preview")[0][0]

    preview = cv2.imdecode(np.frombuffer(asyncio.run(scene()), np.uint8), cv2.IMREAD_COLOR)
    first = cv2.resize(next(frame.image for frame in frames if frame.image is not None), (320, 240))
    assert cv2.absdiff(preview, first[:, ::-1]).mean() < cv2.absdiff(preview, first).mean() / 2
    assert call(box, "List", "alice")["looks"] == ["look-1"]


def test_a_greeters_drawer_is_not_told_a_refusal_that_names_the_user():
    told = []
    greeter = SimpleNamespace(
        uid=None, reports_ready=True, call=SimpleNamespace(signal=lambda *body: told.append(body))
    )
    ChosenDisplay(None, greeter).tell(Outcome(Status.DENIED, "alice is not the user at this screen."))
    assert (len(told), "alice" in str(told)) == (1, False)


def test_a_pass_at_a_claimed_locker_cannot_end_a_watch(box, monkeypatch):
    hurry_the_sandbox(monkeypatch)
    box.desktop.locked, box.desktop.polkit_agrees = True, False

    async def scene():
        agent, script = await agent_of(box, "terminal"), await join(box, box.alice.uid)
        watching = asyncio.create_task(agent.call("Watch", "alice"))
        await until(lambda: "Watching" in names(agent))
        assert await script.passes("Verify", *asking("kde"))
        assert (await script.call("Verify", *asking("kde")))["status"] == "busy"  # Plasma's, as it quits
        assert (await script.call("StopWatch", "alice"))["status"] == "denied"
        watching.cancel()

    asyncio.run(scene())


def test_going_to_sleep_cancels_at_once(box):
    async def scene():
        agent, caller = await agent_of(box), await join(box)
        attempt = asyncio.create_task(caller.call("Verify", *asking("sudo")))
        await until(lambda: "Asking" in names(agent))

        async def announce():
            await box.desktop.bus.send(
                dbus_fast.Message.new_signal(*MANAGER[1:], "PrepareForSleep", "b", [True])
            )

        box.desktop.wait_for(announce())
        assert (await attempt)["message"] == "The machine is going to sleep."

    asyncio.run(scene())


def test_gnomes_shell_can_ask_for_the_second_factor_over_its_own_dialog(box):
    async def scene():
        shell = await agent_of(box, "gnome-shell")
        polkit = asyncio.create_task(
            asyncio.to_thread(
                call_pam, box, SECOND_FACTOR, box.password, service="polkit-1", name="gnome-shell"
            )
        )
        await until(lambda: "Asking" in names(shell) or polkit.done())
        await shell.call("AnswerDisplay", False)
        assert ((await polkit).code != 0, names(shell)[:1]) == (True, ["Asking"])

    asyncio.run(scene())
