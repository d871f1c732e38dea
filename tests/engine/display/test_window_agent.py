"""The window under Qt's offscreen platform, with two monitors."""

import asyncio
import contextlib
import json
from types import SimpleNamespace

import pytest

shiboken6 = pytest.importorskip("shiboken6")
QtGui = pytest.importorskip("PySide6.QtGui", exc_type=ImportError)

from gazekey.common.outcome import Status  # noqa: E402
from gazekey.display import window as windows  # noqa: E402
from gazekey.display.agent import lend  # noqa: E402

SCREENS = [
    {"name": "DP-1", "x": 1000, "width": 2000, "height": 1200},
    {"name": "HDMI-1", "width": 1000, "height": 600},
]


@pytest.fixture(autouse=True)
def _two_monitors(tmp_path, monkeypatch):
    (tmp_path / "screens.json").write_text(json.dumps({"screens": SCREENS}))
    monkeypatch.setenv("QT_QPA_PLATFORM", f"offscreen:configfile={tmp_path}/screens.json")
    monkeypatch.setenv("DISPLAY", "unused")
    yield
    QtGui.QGuiApplication.instance().shutdown()


class Engine:
    @contextlib.contextmanager
    def listening(self, signals):
        self.signals = SimpleNamespace(**signals)
        yield

    def showing(self, show):
        return contextlib.nullcontext()

    async def call(self, method, *arguments):
        self.area = arguments[-1]
        await asyncio.Event().wait()


async def lent(window, engine):
    lending = asyncio.create_task(lend(window, engine, "alice"))
    await asyncio.sleep(0.05)
    return lending


def test_after_its_monitor_is_unplugged_the_window_is_lent_anew_on_another(monkeypatch):
    async def scene():
        async with windows.open_window("DP-1") as window:
            engine, screens = Engine(), QtGui.QGuiApplication.screens()
            going, staying = sorted(screens, key=QtGui.QScreen.name)
            lending = await lent(window, engine)
            before = engine.area
            monkeypatch.setattr(QtGui.QGuiApplication, "screens", lambda: [staying])
            monkeypatch.setattr(QtGui.QGuiApplication, "primaryScreen", lambda: staying)
            QtGui.QGuiApplication.instance().screenRemoved.emit(going)
            shiboken6.invalidate(going)
            assert (await asyncio.wait_for(lending, 5)).status is Status.NO_DISPLAY
            lending = await lent(window, engine)
            engine.signals.Asking("sudo")
            assert (window.isVisible(), window.geometry()) == (True, staying.geometry())
            assert engine.area[0] == pytest.approx(before[0] / 2)
            lending.cancel()

    asyncio.run(scene())


def test_the_reason_for_a_failure_stays_a_moment_but_never_closes_the_next_request(monkeypatch):
    monkeypatch.setattr(windows, "REASON_SECONDS", 0.01)

    async def scene():
        async with windows.open_window() as window:
            engine = Engine()
            lending = await lent(window, engine)
            for asked_again in (False, True):
                engine.signals.Asking("sudo")
                engine.signals.Failed("Not recognised.")
                engine.signals.Finished()
                assert window.isVisible()
                if asked_again:
                    engine.signals.Asking("sudo")
                await asyncio.sleep(0.1)
                assert window.isVisible() is asked_again
            lending.cancel()

    asyncio.run(scene())
