"""Which surface shows the dot, and how long a login takes on the small ones."""

import asyncio
import ctypes
import statistics

import pamela
import pytest

from gazekey_sim.actors import genuine
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.monitor import Monitor
from support.outside import call, counters, eventually, join, me

ANY = ["any", 0.0, 0.0]


def as_service(box, service, monkeypatch):
    """Logs in as a greeter would."""
    (box.pam_folder / service).write_text((box.pam_folder / pam.SERVICE).read_text())
    monkeypatch.setattr(pamela, "PAM_START", pam.starter(box.pam_folder))
    shown, empty = [], pamela.new_simple_password_conv([""] * 2, "utf8")

    @pamela.CONV_FUNC
    def converse(count, messages, responses, data):
        shown.append(ctypes.string_at(messages[0].contents.msg).decode())
        return empty(count, messages, responses, data)

    handle = pamela.pam_start(service, "alice", converse)
    code = pamela.PAM_AUTHENTICATE(handle, 0)
    pamela.PAM_END(handle, code)
    return code, shown


def test_nobody_can_ask_for_words_in_place_of_the_dot(box):
    assert call(box, "Verify", "alice", me(), ["cues", 0.0, 0.0])["status"] == "invalid"


@pytest.mark.parametrize("service", ["gdm-password", "sddm", "kde"])
def test_a_screen_that_cannot_show_the_dot_goes_straight_to_the_password(box, monkeypatch, service):
    code, shown = as_service(box, service, monkeypatch)
    assert (code != 0, shown) == (True, ["Password: "])


def test_the_window_draws_nothing_before_its_own_key_and_nothing_on_a_locked_screen(box):
    async def scene():
        agent, caller = await join(box), await join(box)
        assert (await caller.call("Check", "alice", me(), ANY))["status"] == "no-display"
        serving = asyncio.create_task(agent.call("ServeDisplay", "alice", [300.0, 170.0]))
        await asyncio.to_thread(eventually, lambda: call(box, "Status", "alice")["agent"])
        frames = []
        box.rig.on_frame = frames.append
        attempt = asyncio.create_task(caller.call("Verify", "alice", me(), ANY))
        await asyncio.to_thread(eventually, lambda: len(frames) > 20)
        assert (await caller.call("AnswerDisplay", True))["status"] == "denied"
        assert {signal.member for signal in agent.signals} == {"Asking", "Hint"}
        await agent.call("AnswerDisplay", False)
        assert (await attempt)["status"] == "cancelled"
        assert (counters(box).read(box.alice).failures, caller.signals) == (0, [])
        box.desktop.locked = True
        assert (await caller.call("Check", "alice", me(), ANY))["status"] == "no-display"
        serving.cancel()

    asyncio.run(scene())


def test_a_pass_as_the_machine_falls_asleep_is_void(box):
    visit = box.seat(genuine)
    box.rig.on_frame = lambda frame: setattr(box.desktop, "falling_asleep", bool(visit.screen.history))
    assert not pam.log_in(box.pam_folder, "alice").granted


@pytest.mark.slow
def test_median_login_in_a_small_terminal_in_virtual_seconds(box, monkeypatch):
    stack, small = box.pam_folder / pam.SERVICE, Monitor(80, 24)
    stack.write_text(stack.read_text().replace(box.monitor.path, small.path))
    box.rig.sight = small
    seconds = []
    for _ in range(15):
        counters(box).record_password(box.alice)
        visit = box.seat(genuine)
        passed = as_service(box, "sudo", monkeypatch)[0] == 0
        seconds.append(visit.screen.env.now - visit.screen.history[0][0] if passed else float("inf"))
    print(sorted(round(each, 1) for each in seconds))
    assert statistics.median(seconds) <= 7
