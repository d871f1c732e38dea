"""The window's surfaces on real display servers, before a scripted engine. Screenshots are left in build/."""

import asyncio
import contextlib
import json
import signal
import statistics
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image
from Xlib import X
from Xlib.display import Display

from gazekey.auth.palette import GREEN, VIOLET
from gazekey.common.errors import GazekeyError
from gazekey.common.outcome import Status
from gazekey.display import look
from gazekey.display.layout import paint
from gazekey.display.picture import Box, Canvas
from gazekey.display.wayland import desktop
from support.container import BUILD
from support.outside import eventually
from support.scripted_engine import lent_window, until
from support.servers import Server

pytestmark = pytest.mark.system
both = pytest.mark.parametrize("kind", ["x11", "wayland"])
READY = ("DisplayReady",)


@pytest.fixture
def serve(monkeypatch):
    """`toplevel` is Wayland without the layer shell, as on GNOME."""

    def start(kind, *arguments):
        if kind == "toplevel":
            kind = "wayland"
            monkeypatch.setattr(desktop, "OPTIONAL", ())
        server = stack.enter_context(Server(kind, *arguments))
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        return server

    with contextlib.ExitStack() as stack:
        yield start


async def shot_when(server, condition, *options):
    deadline = time.monotonic() + 15
    while not condition(shot := await asyncio.to_thread(server.screenshot, *options)):
        if time.monotonic() > deadline:
            Image.fromarray(shot).save(BUILD / "window-unexpected.png")
            pytest.fail("the screen never showed it")
        await asyncio.sleep(0.03)
    return shot


def is_filled(colour):
    return lambda shot: all(tuple(corner) == colour[:3] for corner in (shot[0, 0], shot[-1, -1]))


def is_picture_of(scene, server):
    expected = np.array(paint(scene, Canvas(*server.size)).flattened(Box(0, 0, *server.size)))[..., :3]
    return lambda shot: np.abs(shot.astype(int) - expected).max() <= 3


@pytest.mark.parametrize("kind", ["x11", "wayland", "toplevel"])
def test_each_step_of_a_login_is_on_the_screen_as_it_was_painted(serve, kind):
    server = serve(kind)
    bare = server.screenshot()

    async def login():
        async with lent_window() as (window, engine):

            async def see(name):
                shot = await shot_when(server, is_picture_of(window.scene, server))
                Image.fromarray(shot).save(BUILD / f"window-{kind}-{name}.png")

            engine.send("Asking", "sudo is asking for alice")
            await see("asking")
            await until(lambda: READY in engine.calls)
            await asyncio.to_thread(server.press, "Return")
            await until(lambda: ("AnswerDisplay", True) in engine.calls)
            for name, *signals in [
                ("tint", ("Tint", *VIOLET)),
                ("smile", ("Tint", *GREEN), ("Smile", 0.5), ("Dot", -1.0, 1.0)),
                ("dot", ("Smile", -1.0), ("Progress", 0.4), ("Dot", 0.0, -0.38), ("Hint", "Sit closer")),
                ("edge", ("Dot", 0.95, -0.9), ("Guide", 1.0, -1.0, 0.3)),
                ("guide", ("Dot", 0.0, 0.0), ("Guide", -1.0, 0.0, 0.7), ("Hint", "")),
            ]:
                for each in signals:
                    engine.send(*each)
                await see(name)
            await until(lambda: [number for number, _ in engine.tints] == [0, 1])
            engine.send("Verdict", False, "Not recognised.", 3)
            engine.send("Finished")
            shot = await shot_when(server, lambda shot: (shot == look.NO[:3]).all(axis=2).any())
            Image.fromarray(shot).save(BUILD / f"window-{kind}-verdict.png")
            assert kind == "toplevel" or (shot[150:] == bare[150:]).all(), "the prompt is covered"
            await shot_when(server, lambda shot: (shot == bare).all())

    asyncio.run(login())


@pytest.mark.parametrize("kind", ["x11", "wayland", "toplevel"])
def test_escape_gives_the_screen_back_without_the_engine(serve, kind):
    server = serve(kind)
    bare = server.screenshot()

    async def cancelled():
        async with lent_window() as (_, engine):
            engine.send("Starting", "kde is asking for alice")
            engine.send("Tint", *GREEN)
            await until(lambda: engine.tints)
            await asyncio.to_thread(server.press, "Escape")
            await until(lambda: ("AnswerDisplay", False) in engine.calls)
            await shot_when(server, lambda shot: (shot == bare).all())

    asyncio.run(cancelled())


@pytest.mark.parametrize(("kind", "scale"), [("x11", 1), ("wayland", 2), ("wayland", 1.5)])
def test_at_4k_the_dot_is_sharp_and_each_tint_is_cheap_and_reported(serve, kind, scale):
    server = serve(kind, (3840, 2160), scale)

    async def tints():
        async with lent_window() as (_, engine):
            engine.send("Starting", "sddm is asking")
            engine.send("Dot", 0.0, 0.0)
            await until(lambda: READY in engine.calls)
            delays, began, shown = [], time.thread_time(), asyncio.Queue()
            engine.tint_shown = lambda number, time: shown.put_nowait(time)
            for number in range(20):
                sent = time.monotonic()
                engine.send("Tint", *(VIOLET, GREEN)[number % 2])
                engine.send("Progress", number / 20)
                engine.send("Dot", (-1) ** number * 0.5, 0.5)
                delays.append(await asyncio.wait_for(shown.get(), 10) - sent)
                assert 0 < delays[-1] < time.monotonic() - sent + 0.02
                await asyncio.sleep(0.05)
            work = (time.thread_time() - began) / 20
            print(f"{kind} x{scale}: {1000 * statistics.median(delays):.0f} ms, {1000 * work:.1f} ms of CPU")
            assert work < 1 / 60
            rows, columns = np.nonzero((await shot_when(server, is_filled(GREEN)) == 255).all(axis=2))
            margin, radius = 21.6 * look.MARGIN, 21.6 * look.CENTRE_RADIUS
            assert columns.mean() == pytest.approx(1920 - (1920 - margin) / 2, abs=2)
            assert rows.mean() == pytest.approx(1080 - (1080 - margin) / 2, abs=2)
            assert len(rows) > np.pi * (radius - 1.2) ** 2

    asyncio.run(tints())


HANGING = """
import asyncio
from gazekey.display import window
async def cover():
    async with window.open_window() as shown:
        shown.open("sudo", awaits_key=False)
        await asyncio.Event().wait()
asyncio.run(cover())
"""


@both
def test_a_drawer_that_hangs_is_killed_and_uncovers_the_screen(serve, kind):
    server = serve(kind)
    bare = server.screenshot()
    with subprocess.Popen([sys.executable, "-c", HANGING]) as drawer:
        try:
            eventually(lambda: is_filled(look.NIGHT)(server.screenshot()))
            drawer.send_signal(signal.SIGSTOP)
            assert drawer.wait(10) == -signal.SIGKILL
        finally:
            drawer.kill()
    eventually(lambda: (server.screenshot() == bare).all())


@both
def test_the_window_ends_with_its_server(serve, kind):
    server = serve(kind)

    async def orphaned():
        async with lent_window():
            server.process.terminate()
            await asyncio.sleep(20)

    with pytest.raises(GazekeyError, match="has gone"):
        asyncio.run(orphaned())


def test_on_x11_the_keyboard_is_held_only_while_the_screen_is_covered(serve):
    server = serve("x11")
    other = Display()

    def can_grab():
        refused = other.screen().root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        other.ungrab_keyboard(X.CurrentTime)
        other.sync()
        return not refused

    async def request():
        async with lent_window() as (_, engine):
            other.screen().root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
            await asyncio.to_thread(server.run, "xdotool", "keydown", "Return")
            engine.send("Asking", "sudo")
            await until(lambda: READY in engine.calls)
            await until(lambda: not can_grab())
            await asyncio.sleep(1)  # the server repeats a held key after 660 ms
            await asyncio.to_thread(server.run, "xdotool", "keyup", "Return")
            assert ("AnswerDisplay", True) not in engine.calls
            await asyncio.to_thread(server.press, "Return")
            await until(lambda: ("AnswerDisplay", True) in engine.calls)
            engine.send("Verdict", False, "Not recognised.", 2)
            engine.send("Finished")
            await until(can_grab, seconds=2)
            engine.send("Starting", "lightdm")
            await until(lambda: engine.calls.count(READY) == 2)
            await asyncio.to_thread(server.click)
            await until(lambda: ("AnswerDisplay", False) in engine.calls)

    asyncio.run(request())


def test_on_x11_a_veil_shows_only_where_it_can_be_seen_through(serve):
    serve("x11")
    other = Display()
    root, opacity = other.screen().root, other.get_atom("_NET_WM_WINDOW_OPACITY")

    async def veiled():
        async with lent_window() as (_, engine):
            engine.send("Veil", 0, 0, 0, 0.6)
            await asyncio.sleep(0.2)
            assert not root.query_tree().children
            root.set_selection_owner(other.get_atom("_NET_WM_CM_S0"), X.CurrentTime)
            other.sync()
            engine.send("Veil", 0, 0, 0, 0.6)
            await until(lambda: root.query_tree().children)
            (veil,) = root.query_tree().children
            assert veil.get_full_property(opacity, 0).value[0] / 2**32 == pytest.approx(0.6, abs=0.01)
            assert not veil.shape_get_rectangles(2).rectangles, "it takes clicks"

    asyncio.run(veiled())


def test_on_wayland_a_veil_lets_the_screen_through(serve):
    server = serve("wayland")
    bare = server.screenshot()

    async def veiled():
        async with lent_window() as (_, engine):
            engine.send("Veil", 0, 200, 0, 0.5)
            await shot_when(server, lambda shot: np.abs(shot - bare / 2 - (0, 100, 0)).max() < 2)
            engine.send("Veil", 0, 0, 0, 0.0)
            await shot_when(server, lambda shot: (shot == bare).all())

    asyncio.run(veiled())


def test_the_dot_is_on_the_named_monitor_until_that_is_unplugged(serve):
    server = serve("wayland")
    if json.loads(server.sway("-t", "get_version"))["minor"] < 8:
        pytest.skip("sway can unplug an output from 1.8 on, as in Debian 13")
    server.sway("create_output")

    async def unplugged():
        async with lent_window("HEADLESS-2") as (window, engine):
            engine.send("Starting", "sudo")
            engine.send("Tint", *GREEN)
            await shot_when(server, is_filled(GREEN), "-o", "HEADLESS-2")
            assert not is_filled(GREEN)(await asyncio.to_thread(server.screenshot, "-o", "HEADLESS-1"))
            await asyncio.to_thread(server.sway, "output", "HEADLESS-2", "unplug")
            assert (await asyncio.wait_for(engine.lending, 10)).status is Status.NO_DISPLAY
            window.draw(VIOLET)
            await shot_when(server, is_filled(VIOLET))

    asyncio.run(unplugged())
