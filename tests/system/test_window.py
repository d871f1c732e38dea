"""The real agent and engine on real display servers. The simulated person sees only the screenshots."""

import contextlib
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import cv2
import psutil
import pytest

from desktop.screen import DARK, HEIGHT, WIDTH, ground
from desktop.signals import Signals
from desktop.sitting import Sitting
from gazekey.auth.admission import Session
from gazekey.display.monitors import Monitor
from gazekey_attacks.actors import impostor
from gazekey_sim.actors import genuine
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.sandbox import Sandbox
from gazekey_sim.visit import Visit
from support.container import BUILD
from support.outside import call, counters, eventually, start, within_three_tries
from support.servers import Server

XVFB = Monitor("screen", 271, 152)  # as it reports itself, at 96 dots an inch

pytestmark = pytest.mark.system
only_x11 = pytest.mark.parametrize("desktop", ["x11"], indirect=True)


@pytest.fixture(params=["x11", "wayland"])
def desktop(request, box, monkeypatch):
    socket = box.address.split("path=")[1].split(",")[0]
    with Server(request.param, (WIDTH, HEIGHT)) as server, contextlib.closing(Signals(socket)) as signals:
        screen = SimpleNamespace(shot=lambda: cv2.cvtColor(server.screenshot(), cv2.COLOR_RGB2BGR))

        def sit(visit):
            server.sitting = Sitting(visit, screen, signals)
            return server.sitting

        box.rig.camera_for, server.signals = sit, signals
        server.shows_card = lambda: ground(screen.shot()) == DARK
        server.save = lambda name: cv2.imwrite(str(BUILD / f"window-{server.kind}-{name}.png"), screen.shot())
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@contextlib.contextmanager
def running(box, *words):
    with start(box, *words) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def agent(box, desktop):
    with running(box, "agent") as process:
        eventually(lambda: call(box, "Status", "alice")["agent"])
        yield process


def log_in(box, desktop, key):
    desktop.signals.heard.clear()
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(pam.log_in, box.pam_folder, "alice")
        eventually(lambda: desktop.signals.named("DisplayReady"))
        assert desktop.shows_card()
        assert not desktop.signals.named("Dot")
        desktop.press(key)
        granted, _, messages = answer.result()
    print(*messages)
    return granted


def test_a_login_follows_the_dot_in_screenshots_after_a_key(box, desktop, agent):
    assert not log_in(box, desktop, "Escape")
    assert counters(box).read(box.alice).failures == 0
    assert log_in(box, desktop, "Return")
    assert not desktop.sitting.never_drawn
    assert len(desktop.signals.named("TintShown")) > len(desktop.signals.named("Tint")) / 2


class TestMaEtAl:
    @pytest.fixture
    def box(self, models, monkeypatch):
        """A user whose eyes iTracker reads well. It reads centimetres, so their screen has Xvfb's size."""
        monkeypatch.setattr("gazekey_sim.sandbox.sandbox.Visit", partial(Visit, area=XVFB.area))
        with Sandbox(seed=5) as box:
            yield box

    @only_x11
    def test_the_gliding_dot_is_followed_in_the_window(self, box, desktop):
        box.require_ma2018()
        with running(box, "agent"):
            eventually(lambda: call(box, "Status", "alice")["agent"])
            assert within_three_tries(lambda: log_in(box, desktop, "Return"))
        assert len(desktop.signals.named("Dot")) > 40, "more places than any jumps could reach"


@only_x11
def test_enrolment_opens_with_a_preview(box, desktop, agent):
    with running(box, "enroll") as enrolling:
        eventually(lambda: len(desktop.signals.named("Preview")) > 10)
        desktop.save("preview")
        assert not desktop.signals.named("Tint")
        desktop.press("Escape")
        assert enrolling.wait(20) == 1


def test_an_idle_agent_never_wakes(box, desktop, agent):
    def wakings():
        return psutil.Process(agent.pid).num_ctx_switches().voluntary

    before = wakings()
    with pytest.raises(subprocess.TimeoutExpired):
        agent.wait(3)
    assert wakings() == before
    print(f"{desktop.kind}: {psutil.Process(agent.pid).memory_info().rss / 1e6:.0f} MB")


@only_x11
def test_a_greeters_drawer_gives_up_root_and_leaves_at_login(box, desktop):
    user, greeter = box.desktop.sessions[0], Session("c1", 1, "greeter", remote=False)
    box.folder.chmod(0o711)
    box.desktop.sessions, box.desktop.callers_session, box.desktop.callers_user = [greeter], None, None
    with running(box, "agent", "--greeter") as drawer:
        assert eventually(lambda: desktop.signals.named("ServeScreen"))[0].body[1:] == ["x11", True]
        assert psutil.Process(drawer.pid).uids() == (greeter.uid,) * 3
        box.desktop.sessions = [user]
        assert drawer.wait(10) == 0


def test_the_watcher_asks_in_the_window(box, desktop, monkeypatch):
    environment = {name: value for name, value in box.environment.items() if name != "GAZEKEY_TERMINAL"}
    monkeypatch.setattr(type(box), "environment", environment)
    with running(box, "watch"):
        eventually(lambda: call(box, "Status", "alice").get("watch"))
        box.seat(impostor)
        eventually(desktop.shows_card, 90)
        box.seat(genuine)
        desktop.save("watch")
        desktop.press("Return")
        eventually(lambda: call(box, "Status", "alice")["watch"] != "challenge", 90)
        assert not box.desktop.locked
