"""The window and its agent, on a surface that only takes notes."""

import asyncio
import math
import os

import pytest

from gazekey.common.errors import BadInputError
from gazekey.common.outcome import Outcome, Status
from gazekey.common.stimulus import DisplayKind, Dot, Guide
from gazekey.display import agent, monitors
from gazekey.display import window as windows
from gazekey.display.monitors import Monitor
from gazekey.display.scene import Mode
from gazekey.display.surface import Event
from support.scripted_engine import lent_window, until

PANEL, DESK = Monitor("eDP-1", 300, 200), Monitor("DP-1", 600, 400)
READY, AGREED, REFUSED = ("DisplayReady",), ("AnswerDisplay", True), ("AnswerDisplay", False)


class Surface:
    kind, above_lock = DisplayKind.WAYLAND, True

    def __init__(self):
        self.plugged, self.shown, self.mode, self.is_closed = [DESK, PANEL], [], Mode.HIDDEN, False
        self._idle = os.eventfd(0)

    def fileno(self):
        return self._idle

    def monitors(self):
        return self.plugged

    def show(self, scene, monitor, presented):
        self.shown.append((scene, monitor, presented))
        self.mode = scene.mode

    def present(self, time, which=-1):
        self.shown[which][2](time)

    def hide(self):
        self.mode = Mode.HIDDEN

    def close(self):
        self.is_closed = True
        os.close(self._idle)


class Watchdog:
    patience = None

    def start(self, patience):
        Watchdog.patience = patience

    def stop(self):
        Watchdog.patience = None


@pytest.fixture(autouse=True)
def _no_killing(monkeypatch):
    monkeypatch.setattr(windows, "Watchdog", Watchdog)
    monkeypatch.setattr(monitors, "usb_nodes", list)


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


def lent(scenario, screen=None):
    """Runs `scenario(window, engine, surface, send)`; `send` takes signals and events, and lets them act."""

    async def run():
        surface = Surface()
        async with lent_window(screen, surface) as (window, engine):

            async def send(*happenings):
                for each in happenings:
                    surface.on_event(each) if isinstance(each, Event) else engine.send(*each)
                await settle()

            await scenario(window, engine, surface, send)

    asyncio.run(run())


def test_nothing_starts_without_enter_and_a_click_only_gives_the_focus():
    @lent
    async def _(window, engine, surface, send):
        assert engine.calls == [("ServeScreen", [288, 188], "wayland", True)]
        await send(Event.ENTER, ("Asking", "sudo"))
        await send(Event.OTHER_KEY, Event.CLICK)
        assert (surface.mode, window.scene.awaits_key, engine.calls[1:]) == (Mode.COVER, True, [])
        await send(Event.ENTER)
        assert (window.scene.awaits_key, engine.calls[1:]) == (False, [AGREED])


def test_it_is_ready_only_once_the_card_is_on_the_screen_or_the_request_has_ended():
    @lent
    async def _(window, engine, surface, send):
        await send(("Starting", "kde"))
        assert not window.scene.awaits_key
        assert READY not in engine.calls
        surface.present(1.0)
        await send(("Finished",))
        assert engine.calls.count(READY) == 1
        await send(("Starting", "kde"), ("Finished",))
        assert engine.calls.count(READY) == 2


@pytest.mark.parametrize(
    ("opening", "event"), [("Asking", Event.ESCAPE), ("Starting", Event.ESCAPE), ("Starting", Event.CLICK)]
)
def test_cancelling_uncovers_at_once_and_late_signals_do_not_cover_again(opening, event):
    @lent
    async def _(window, engine, surface, send):
        await send((opening, "sudo"), ("Dot", 0.0, 0.0))
        await send(event)
        await send(("Tint", 1, 2, 3), ("Preview", b"x", ""), ("Verdict", False, "No.", 1))
        assert (surface.mode, engine.calls[1:]) == (Mode.HIDDEN, [REFUSED])


def test_each_tint_is_reported_once_with_the_first_picture_that_showed_it():
    @lent
    async def _(window, engine, surface, send):
        for _request in range(2):
            engine.tints.clear()
            await send(("Starting", "kde"), ("Tint", 1, 2, 3))
            await send(("Dot", 0.5, 0.5))  # the compositor may drop the picture before it
            await send(("Tint", 3, 2, 1))
            surface.present(10.0, which=-2)
            assert engine.tints == [(0, 10.0)]
            surface.present(10.2)
            await send(("Tint", 1, 2, 3))
            await send(("Finished",))
            surface.present(10.4)
            assert engine.tints == [(0, 10.0), (1, 10.2)]


def test_signals_that_come_together_make_one_picture_and_wild_values_stay_on_the_screen():
    @lent
    async def _(window, engine, surface, send):
        await send(("Starting", "x"), ("Dot", math.inf, math.nan), ("Guide", -9, 0, 7), ("Smile", math.nan))
        ((scene, _, _),) = surface.shown
        assert (scene.dot, scene.guide, scene.smile) == (Dot(1, 0), Guide(-1, 0, 1), None)


def test_the_preview_goes_with_the_first_dot():
    @lent
    async def _(window, engine, surface, send):
        await send(("Asking", "enrolling"), ("Preview", b"jpeg", "Sit closer"))
        assert window.scene.preview == b"jpeg"
        await send(("Dot", 0.0, 0.0))
        assert window.scene.preview == b""


def test_a_verdict_stays_as_a_banner_and_never_closes_the_next_request(monkeypatch):
    monkeypatch.setattr(windows, "YES_SECONDS", 0.02)

    @lent
    async def _(window, engine, surface, send):
        for then, mode in ((), Mode.HIDDEN), ([("Asking", "su")], Mode.COVER):
            await send(("Starting", "kde"), ("Verdict", True, "Recognised.", -1), ("Finished",))
            assert (surface.mode, Watchdog.patience) == (Mode.BANNER, 120)
            await send(*then)
            await until(lambda: not window.scene.verdict)
            await settle()
            assert (surface.mode, Watchdog.patience) == (mode, 4 if mode is Mode.COVER else None)


def test_an_engine_that_falls_silent_loses_the_screen(monkeypatch):
    monkeypatch.setattr(agent, "SILENCE_SECONDS", 0.02)

    @lent
    async def _(window, engine, surface, send):
        await send(("Starting", "kde"))
        await until(lambda: REFUSED in engine.calls, seconds=2)
        assert surface.mode is Mode.HIDDEN


@pytest.mark.parametrize("shown", [("Starting", "kde"), ("Veil", 0, 0, 0, 0.6)])
def test_an_engine_that_leaves_takes_its_cover_or_veil_along(shown):
    @lent
    async def _(window, engine, surface, send):
        await send(shown)
        assert surface.mode is not Mode.HIDDEN
        engine.reply.set_result(Outcome(Status.CANCELLED, ""))
        await engine.lending
        await settle()
        assert surface.mode is Mode.HIDDEN


def test_a_veil_goes_with_a_request_or_by_itself(monkeypatch):
    @lent
    async def _(window, engine, surface, send):
        await send(("Veil", 0, 0, 0, 0.6), ("Asking", "watch"), ("Finished",))
        assert surface.mode is Mode.HIDDEN
        monkeypatch.setattr(windows, "VEIL_SECONDS", 0.02)
        await send(("Veil", 0, 0, 0, 0.6))
        assert surface.mode is Mode.VEIL
        await until(lambda: surface.mode is Mode.HIDDEN, seconds=2)


def test_after_its_monitor_is_unplugged_the_window_is_lent_anew_on_another():
    async def unplug(window, engine, surface, send):
        await send(("Asking", "sudo"))
        assert surface.shown[-1][1] == DESK
        surface.plugged = [PANEL]
        await send(Event.MONITORS_CHANGED)
        assert (await engine.lending).status is Status.NO_DISPLAY
        await settle()
        assert (window.area, surface.mode) == (PANEL.area, Mode.HIDDEN)

    lent(unplug, "DP-1")


def test_an_unknown_monitor_is_refused_with_the_names():
    with pytest.raises(BadInputError, match="Choose from: DP-1, eDP-1"):
        lent(None, "HDMI-9")


@pytest.mark.parametrize(("is_built_in", "expected"), [(True, PANEL), (False, DESK)])
def test_the_dot_is_on_the_cameras_monitor(monkeypatch, is_built_in, expected):
    monkeypatch.setattr(monitors, "usb_nodes", lambda: ["/dev/video0"])
    monkeypatch.setattr(monitors, "is_built_in", lambda node: is_built_in)
    for order in ([PANEL, DESK], [DESK, PANEL]):
        assert monitors.cameras_monitor(order, None) == expected


def test_a_monitor_that_reports_no_size_is_taken_for_a_laptops():
    assert Monitor("X", 0, 0).area == Monitor("X", 16, 9).area == Monitor("X", 310, 174).area


def test_a_fault_in_drawing_ends_the_window_and_is_not_just_logged():
    surfaces = []

    async def broken(window, engine, surface, send):
        surfaces.append(surface)
        surface.show = lambda *_: 1 / 0
        await send(("Asking", "sudo"))
        await asyncio.sleep(5)

    with pytest.raises(ZeroDivisionError):
        lent(broken)
    assert surfaces[0].is_closed


def test_the_watchers_warning_can_be_dismissed_but_not_its_dot():
    async def watched():
        async with windows.open_window(None, surface := Surface()) as window:
            for show, mode in (
                (lambda: window.say("Nobody", ring=True), Mode.HIDDEN),
                (
                    lambda: window.draw(Dot(0, 0)),
                    Mode.COVER,
                ),
            ):
                show()
                surface.on_event(Event.ESCAPE)
                await settle()
                assert surface.mode is mode

    asyncio.run(watched())
