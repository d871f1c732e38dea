"""The window on real display servers. Screenshots are left in build/."""

import time
from concurrent.futures import ThreadPoolExecutor

import cv2
import pytest

from gazekey_attacks.actors import impostor
from gazekey_sim.actors import genuine
from gazekey_sim.sandbox import pam
from support.container import BUILD
from support.desktops import Desktop
from support.outside import call, counters, eventually, start

pytestmark = pytest.mark.system


@pytest.fixture(params=["x11", "wayland"])
def desktop(request, box, monkeypatch):
    with Desktop(request.param) as desktop:
        desktop.kind, box.rig.sight = request.param, desktop
        for name, value in desktop.environment.items():
            monkeypatch.setenv(name, value)
        yield desktop


def test_a_login_follows_the_dot_in_screenshots_after_a_key(box, desktop):
    def attempt(key):
        eventually(lambda: not desktop.shows_window())
        answer = threads.submit(pam.log_in, box.pam_folder, "alice")
        eventually(desktop.shows_window)
        time.sleep(1)
        assert desktop.picture()[0] is None
        cv2.imwrite(str(BUILD / f"{desktop.kind}-asking.png"), desktop.screenshot())
        desktop.first_dot_at, pressed = None, time.monotonic()
        desktop.press(key)
        granted, _, messages = answer.result()
        print(*messages)
        if desktop.first_dot_at:
            print(f"{desktop.kind}: first dot {desktop.first_dot_at - pressed:.2f} s after starting to press")
        return granted

    with start(box, "agent") as agent, ThreadPoolExecutor() as threads:
        try:
            eventually(lambda: call(box, "Status", "alice")["agent"])
            assert not attempt("Escape")
            assert counters(box).read(box.alice).failures == 0
            assert any(attempt("Return") for _ in range(3))
            cv2.imwrite(str(BUILD / f"{desktop.kind}-dot.png"), desktop.shots[1])
        finally:
            agent.kill()


@pytest.mark.parametrize("desktop", ["x11"], indirect=True)
def test_the_gliding_dot_of_ma_et_al_is_followed_in_the_window(box, desktop):
    def attempt():
        eventually(lambda: not desktop.shows_window())
        answer = threads.submit(pam.log_in, box.pam_folder, "alice")
        eventually(desktop.shows_window)
        time.sleep(1)
        desktop.shots.clear()
        desktop.press("Return")
        return answer.result().granted

    box.require_ma2018()
    with start(box, "agent") as agent, ThreadPoolExecutor() as threads:
        try:
            eventually(lambda: call(box, "Status", "alice")["agent"])
            assert any(attempt() for _ in range(3))
            assert len(desktop.shots) > 40, "more places than any jumps could reach"
        finally:
            agent.kill()


def test_the_watcher_asks_in_the_window(box, desktop, monkeypatch):
    environment = {name: value for name, value in box.environment.items() if name != "GAZEKEY_TERMINAL"}
    monkeypatch.setattr(type(box), "environment", environment)
    with start(box, "watch") as watcher:
        try:
            eventually(lambda: call(box, "Status", "alice").get("watch"))
            box.seat(impostor)
            eventually(desktop.shows_window)
            box.seat(genuine)
            cv2.imwrite(str(BUILD / f"{desktop.kind}-watch.png"), desktop.screenshot())
            desktop.press("Return")
            eventually(lambda: call(box, "Status", "alice")["watch"] != "challenge")
            assert not box.desktop.locked
        finally:
            watcher.kill()
