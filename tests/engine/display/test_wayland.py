"""The Wayland client before a scripted compositor, whose answers come a few bytes at a time."""

import contextlib
import socket
import struct
import threading

import pytest

from gazekey.common.errors import GazekeyError
from gazekey.display.monitors import Monitor
from gazekey.display.surface import Event
from gazekey.display.wayland.desktop import KDE_POWER, NEEDED, Desktop
from gazekey.display.wayland.wire import Wire

DISPLAY, REGISTRY, TURNED_90, OFF = 1, 2, 1, 3
OFFERS = ("wl_output", "unheard_of", *NEEDED, KDE_POWER)


class Compositor:
    def __init__(self, listener, offers):
        self.bound, self._offers = {}, offers
        self.thread = threading.Thread(target=self._serve, args=[listener])
        self.thread.start()

    def send(self, target, number, *values):
        body = b"".join(
            struct.pack(f"I{len(each) // 4 * 4 + 4}s", len(each) + 1, each.encode())
            if isinstance(each, str)
            else struct.pack("i", each)
            for each in values
        )
        message = struct.pack("II", target, (8 + len(body)) << 16 | number) + body
        for start in range(0, len(message), 5):
            self.client.sendall(message[start : start + 5])

    def _serve(self, listener):
        self.client, _ = listener.accept()
        with self.client, self.client.makefile("rb") as requests, contextlib.suppress(ConnectionError):
            while header := requests.read(8):
                target, word = struct.unpack("II", header)
                body = requests.read((word >> 16) - 8)
                self._answer(target, word & 0xFFFF, *struct.unpack(f"{len(body) // 4}I", body))

    def _answer(self, target, number, *words):
        if (target, number) == (DISPLAY, 0):
            self.send(words[0], 0, 0)
            self.send(DISPLAY, 1, words[0])
        elif (target, number) == (DISPLAY, 1):
            for name, interface in enumerate(self._offers):
                self.send(REGISTRY, 0, name, interface, 9)
        elif target == REGISTRY:
            interface, made = self._offers[words[0]], words[-1]
            self.bound[interface] = made
            if interface == "wl_output":
                self.send(made, 0, 0, 0, 600, 340, 0, "Maker", "Mod", TURNED_90)
                self.send(made, 4, "DP-2")
                self.send(made, 5, "an event that the window has no use for")
                self.send(made, 2)
        elif target == self.bound.get(KDE_POWER):
            self.bound["power"] = words[0]
            self.send(words[0], 1, 0)


@pytest.fixture
def connect(tmp_path):
    def connect(offers=OFFERS):
        listener = stack.enter_context(socket.create_server(str(tmp_path / "wl"), family=socket.AF_UNIX))
        compositor, wire, events = Compositor(listener, offers), Wire(str(tmp_path / "wl")), []
        stack.callback(compositor.thread.join)
        stack.callback(wire.socket.close)
        desktop = Desktop(wire, events.append)
        wire.roundtrip()
        events.clear()
        return compositor, wire, desktop, events

    with contextlib.ExitStack() as stack:
        yield connect


def test_a_monitor_is_known_as_it_is_turned_until_it_is_unplugged(connect):
    compositor, wire, desktop, events = connect()
    assert [output.monitor for output in desktop.outputs.values()] == [Monitor("DP-2", 340, 600)]
    compositor.send(REGISTRY, 1, OFFERS.index("wl_output"))
    wire.roundtrip()
    assert (desktop.outputs, events) == ({}, [Event.MONITORS_CHANGED])


def test_a_monitor_that_plasma_turns_off_counts_as_escape(connect):
    compositor, wire, _, events = connect()
    for mode in (OFF, 0):
        compositor.send(compositor.bound["power"], 1, mode)
    wire.roundtrip()
    assert events == [Event.ESCAPE]


def test_what_a_compositor_lacks_is_named(connect):
    with pytest.raises(GazekeyError, match="lacks wp_viewporter"):
        connect([name for name in OFFERS if name != "wp_viewporter"])


def test_a_compositors_refusal_is_passed_on(connect):
    compositor, wire, _, _ = connect()
    compositor.send(DISPLAY, 0, REGISTRY, 0, "no such layer")
    with pytest.raises(GazekeyError, match="refused the window: no such layer"):
        wire.roundtrip()
