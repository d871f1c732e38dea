"""GNOME Shell's extension in a session, before the engine and then a stand-in that sends what it is told."""

import contextlib
import json
import subprocess
import time

import cv2
import numpy as np
import pytest

from desktop.attempts import until_passed
from desktop.machine import HERE
from desktop.screen import HEIGHT, WIDTH, find_dot, find_guide, find_smile, ground, is_covered
from desktop.surfaces import Gnome
from gazekey.display import look
from support.outside import eventually

pytestmark = pytest.mark.desktop

ASKERS = {
    "sudo": "echo | sudo --stdin --reset-timestamp true",
    "polkit": "systemctl restart systemd-hostnamed",
}


@pytest.fixture(scope="module")
def gnome(laptop):
    with Gnome(laptop).running() as gnome:
        gnome.screen.wait_until_still()
        yield gnome
    laptop.machine.root("systemctl start gazekey")


@contextlib.contextmanager
def stand_in(laptop, user="root"):
    laptop.machine.root("systemctl stop gazekey")
    laptop.signals.heard.clear()
    command = f"exec setpriv --reuid {user} /usr/lib/gazekey/bin/python '{HERE}/stand_in.py'"
    with subprocess.Popen(laptop.machine.command(command), stdin=subprocess.PIPE, text=True) as process:
        yield lambda *signal: print(json.dumps(signal), file=process.stdin, flush=True)


@pytest.fixture
def send(laptop, gnome):
    with stand_in(laptop) as send:
        eventually(lambda: laptop.signals.named("ServeScreen"))
        yield send
    eventually(lambda: not is_covered(laptop.screen.shot()))
    assert not laptop.machine.root("journalctl --quiet --grep 'dot@gazekey.org/'", check=False), (
        "a stack trace"
    )


def opened(laptop, send, signal="Starting"):
    send(signal, "Log in. Your keyring stays locked, and will ask for your password.")
    eventually(lambda: laptop.signals.named("DisplayReady"))
    eventually(lambda: is_covered(laptop.screen.shot()))


def answers(laptop):
    return [each.body[0] for each in laptop.signals.named("AnswerDisplay")]


def has_its_keyboard(gnome):
    """The shell's shortcuts are off while anything holds the keyboard."""
    gnome.screen.wait_until_still()
    before = gnome.screen.shot()
    gnome.screen.send("key alt+F2")
    gnome.screen.wait_until_still()
    after = gnome.screen.shot()
    gnome.screen.send("key Escape")
    return np.count_nonzero(before != after) > 10_000


@pytest.mark.parametrize("command", ASKERS.values(), ids=ASKERS)
def test_gaze_serves_the_session_after_a_key(laptop, gnome, command):
    def press():
        gnome.screen.wait_until_still()
        script = (
            f"runuser -u alice -- env XDG_RUNTIME_DIR=/run/user/1000 systemd-run --user -qP sh -c '{command}'"
        )
        askers.append(subprocess.Popen(laptop.machine.command(script), stdin=subprocess.DEVNULL))
        eventually(lambda: laptop.signals.named("DisplayReady"))
        time.sleep(1)
        assert not laptop.signals.named("Dot")
        return gnome.screen.send("key Return")

    askers = []
    until_passed(laptop, press)
    assert askers[-1].wait(30) == 0


def test_it_draws_the_dot_with_its_smile_ring_and_arrow_and_reports_each_tint(laptop, send):
    screen = laptop.screen
    opened(laptop, send)
    screen.save("gnome-starting")
    for number, tint in enumerate([(200, 150, 230), (60, 215, 60)]):
        sent = time.monotonic()
        send("Tint", *tint)
        eventually(lambda tint=tint: ground(screen.shot()) == tint)
        report = eventually(lambda number=number: laptop.signals.named("TintShown")[number:])[0]
        assert report.body[0] == number
        assert sent < report.body[1] < report.time
    screen.save("gnome-announcing")
    for signal in [("Dot", 1.0, -1.0), ("Smile", 0.5)]:
        send(*signal)
    eventually(lambda: find_smile(screen.shot()) == pytest.approx((0.5,), abs=0.02))
    assert find_dot(screen.shot()) == pytest.approx((1, -1), abs=0.005)
    screen.save("gnome-smile")
    send("Dot", -1.0, 0.0)
    eventually(lambda: find_dot(screen.shot()) == pytest.approx((-1, 0), abs=0.005))
    assert ground(screen.shot()) == (60, 215, 60)
    for signal in [("Smile", -1.0), ("Dot", 0.0, 0.0), ("Progress", 0.7), ("Hint", "Sit closer")]:
        send(*signal)
    send("Guide", -0.6, 0.8, 0.4)
    eventually(lambda: find_guide(screen.shot()) == pytest.approx((-0.6, 0.8, 0.4), abs=0.05))
    screen.save("gnome-guide")


def test_it_shows_the_preview_until_enter_and_the_verdict_without_the_keyboard(laptop, gnome, send):
    screen = laptop.screen
    opened(laptop, send, "Asking")
    red = np.full((240, 320, 3), (0, 0, 200), np.uint8)
    send("Preview", cv2.imencode(".jpg", red)[1].tobytes().hex(), "Sit closer")
    eventually(lambda: abs(screen.shot()[HEIGHT // 3, WIDTH // 2] - (0, 0, 200)).max() < 4)
    screen.wait_until_still()
    screen.save("gnome-preview")
    screen.send("key a Return Return")
    send("Preview", "", "")
    send("Verdict", False, "<b>Your eyes</b> did not follow the dot. " * 4, 3)
    send("Finished")
    eventually(lambda: not is_covered(screen.shot()))
    time.sleep(0.5)
    screen.save("gnome-verdict")
    banner = np.flatnonzero((screen.shot()[:, WIDTH // 2 - 230, ::-1] == look.CARD[:3]).all(1))
    assert len(banner) > 0.13 * HEIGHT, "it has not grown to hold four lines"
    assert answers(laptop) == [True]
    assert has_its_keyboard(gnome)


def test_a_key_held_since_the_prompt_starts_nothing(laptop, send):
    laptop.screen.send("keydown Return")
    try:
        opened(laptop, send, "Asking")
        time.sleep(1.5)
    finally:
        laptop.screen.send("keyup Return")
    assert answers(laptop) == []


@pytest.mark.parametrize("ending", ["key Escape", "click 1", "silence"])
def test_it_gives_the_screen_back_though_the_engine_says_nothing(laptop, gnome, send, ending):
    opened(laptop, send)
    if ending != "silence":
        laptop.screen.send(ending)
    eventually(lambda: answers(laptop) == [False], 10 if ending == "silence" else 5)
    send("Dot", 0.0, 0.0)  # too late
    assert has_its_keyboard(gnome)
    assert not is_covered(laptop.screen.shot())


def test_it_gives_the_screen_back_when_the_engine_dies(laptop, gnome):
    with stand_in(laptop) as send:
        eventually(lambda: laptop.signals.named("ServeScreen"))
        opened(laptop, send)
    eventually(lambda: not is_covered(laptop.screen.shot()), 5)
    assert has_its_keyboard(gnome)


def test_it_serves_nobody_else_who_holds_the_name(laptop, gnome):
    with stand_in(laptop, "nobody"):
        eventually(
            lambda: laptop.machine.root("journalctl --grep 'name is held by nobody' -qo cat", check=False)
        )
        assert not laptop.signals.named("ServeScreen")


def test_the_veil_dims_the_desktop_and_leaves_it_the_keyboard(laptop, gnome, send):
    plain = np.array(ground(laptop.screen.shot()))
    send("Veil", 0, 0, 0, 0.5)
    eventually(lambda: abs(ground(laptop.screen.shot()) - plain / 2).max() < 2)
    assert has_its_keyboard(gnome)
    send("Veil", 0, 0, 0, 0.0)
    eventually(lambda: (ground(laptop.screen.shot()) == plain).all())


def test_the_top_bar_offers_to_free_the_camera_while_a_watch_runs(laptop, send):
    def watching_until(condition):
        return eventually(lambda: send("Watching", "watching", 0.0, "1") or time.sleep(0.2) or condition())

    plain = laptop.screen.shot()[:30, -200:]
    watching_until(lambda: (laptop.screen.shot()[:30, -200:] != plain).any())
    _, columns, _ = np.nonzero(laptop.screen.shot()[:30, -200:] != plain)
    laptop.screen.send(f"mousemove {WIDTH - 200 + columns.min() + 5} 15 click 1 sleep 0.5 key Down Down")
    send("Watching", "watching", 0.0, "1")
    laptop.screen.save("gnome-indicator")
    laptop.screen.send("key Return")
    assert watching_until(lambda: laptop.signals.named("PauseWatch"))[0].body == ["alice", 3600, True]
    eventually(lambda: (laptop.screen.shot()[:30, -200:] == plain).all())


def test_locking_ends_a_request(laptop, gnome, send):
    opened(laptop, send, "Asking")
    gnome.close()
    assert answers(laptop) == [False]
    assert not is_covered(laptop.screen.shot())
