"""Times the commands that keep running until they are ready, and enrolment at an eye tracker."""

import asyncio
import contextlib
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec

from gazekey.bus.client import connect
from gazekey.common.errors import GazekeyError
from gazekey.recordings.cuts import cut
from gazekey.sensors.tracker import pack
from gazekey_sim.bench.service import Times, command_ms, start
from gazekey_sim.sandbox.sandbox import Sandbox
from gazekey_sim.traits import Traits
from gazekey_sim.world import Stint, World

POLL_SECONDS, PATIENCE_SECONDS = 0.02, 30
ENROLMENT_SECONDS = 12


def quick(box: Sandbox) -> Iterator[tuple[str, Times]]:
    """`agent` is ready once its `ServeScreen` stands, and `watch` once its `Watch` does."""

    async def reported(detail: str) -> bool:
        async with connect(box.address, os.geteuid(), 10) as engine:
            return bool((await engine.call("Status", box.alice.name)).details.get(detail))

    if find_spec("Xlib") and (os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")):
        yield "agent, until ready", _until(box, ["agent"], lambda: asyncio.run(reported("agent")))
    yield "watch, until ready", _until(box, ["watch"], lambda: asyncio.run(reported("watch")))
    box.desktop.locked = False  # ending the watch locked it
    with _serving(socket.create_server(("127.0.0.1", 0)), _as_gazepoint) as listener:
        path, port = box.folder / "bridge", listener.getsockname()[1]
        words = f"bridge gazepoint --socket bridge --port {port} --screen-mm 310x174 --distance-mm 550"
        yield "bridge, until ready", _until(box, words.split(), path.exists)


def long(box: Sandbox) -> Iterator[tuple[str, Times]]:
    eyes = World([Stint(Traits.of(0), "reading", 11 * ENROLMENT_SECONDS)]).record()

    def as_tracker(engine: socket.socket) -> None:
        for tenth in range(round(10 * eyes.time[-1])):
            engine.sendall(pack(cut(eyes, tenth / 10, (tenth + 1) / 10)))
            time.sleep(0.1)

    def beyond(seconds: int) -> float:
        return command_ms(box, "enroll", "--tracker", "--seconds", seconds, repeats=1) - 1000 * seconds

    with _serving(socket.create_server(str(box.folder / "tracker"), family=socket.AF_UNIX), as_tracker):
        box.restart_engine(tracker=box.folder / "tracker")
        yield "enroll --tracker, less recording", Times(*(beyond(n * ENROLMENT_SECONDS) for n in (1, 1, 10)))
    box.restart_engine()


def _until(box: Sandbox, words: list[str], ready: Callable[[], bool]) -> Times:
    def wait(state: bool) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while ready() != state:
            if time.monotonic() > deadline:
                raise GazekeyError(f"gazekey {words[0]} did not {'start' if state else 'end'}.")
            time.sleep(POLL_SECONDS)

    def milliseconds() -> float:
        wait(False)
        began = time.perf_counter()
        with start(box, *words) as process:
            try:
                wait(True)
                return 1000 * (time.perf_counter() - began)
            finally:
                process.terminate()

    box.restart_engine()
    times = Times(milliseconds(), milliseconds())
    wait(False)
    return times


def _as_gazepoint(bridge: socket.socket) -> None:
    bridge.sendall(b'<REC TIME="1.0" />\r\n')
    while bridge.recv(1024):
        pass


@contextlib.contextmanager
def _serving(listener: socket.socket, serve: Callable[[socket.socket], None]) -> Iterator[socket.socket]:
    def accept() -> None:
        with contextlib.suppress(OSError):  # closed
            while True:
                with listener.accept()[0] as peer, contextlib.suppress(ConnectionError):
                    serve(peer)

    with listener:
        threading.Thread(target=accept, daemon=True).start()
        yield listener
        listener.shutdown(socket.SHUT_RDWR)
