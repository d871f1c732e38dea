"""The faults. Each breaks something in a trial, and leaves the repair on the trial's exit stack."""

import contextlib
import resource
import threading
from dataclasses import replace

import psutil

from gazekey.bus.calls import DAEMON
from support.outside import counters


def _bus(box):
    (pid,) = box.desktop.wait_for(
        DAEMON.call(box.desktop.bus, "GetConnectionUnixProcessID", "s", DAEMON.name)
    )
    return psutil.Process(pid)


def _suspend(trial, process):
    process.suspend()
    trial.callback(process.resume)


def engine_killed(trial):
    trial.box.engine.kill()
    trial.callback(trial.box.restart_engine)


def bus_killed(trial):
    _bus(trial.box).kill()
    trial.callback(trial.campaign.rebuild)


def engine_stopped(trial):
    _suspend(trial, psutil.Process(trial.box.engine.pid))


def bus_stopped(trial):
    _suspend(trial, _bus(trial.box))


def camera_stalled(trial):
    repaired = threading.Event()
    trial.hold_frame = repaired.wait
    trial.callback(repaired.set)


def camera_unplugged(trial):
    def hang_up():
        raise ConnectionError

    plug = trial.box.folder / "camera"
    trial.callback(plug.rename(plug.with_name("unplugged")).rename, plug)
    trial.hold_frame = hang_up


def camera_clock_stepped(trial):
    trial.picture.now -= 100


def clock_stepped(trial):
    """The engine compares the calendar only with the last password, so that moves in its place."""
    book, alice = counters(trial.box), trial.box.alice
    before, step = book.read(alice), trial.chance.choice([-3600, 73 * 3600])
    book._write(alice, replace(before, password_at=before.password_at - step))
    trial.may_draw = before.failures > 0


def disk_full(trial):
    """No file of the engine's can grow, its log included."""
    engine = trial.box.engine.pid
    limits = resource.prlimit(engine, resource.RLIMIT_FSIZE)
    resource.prlimit(engine, resource.RLIMIT_FSIZE, (0, limits[1]))
    trial.callback(resource.prlimit, engine, resource.RLIMIT_FSIZE, limits)
    trial.may_draw = counters(trial.box).read(trial.box.alice).failures > 0


def display_gone(trial):
    trial.display.close()


def client_killed(trial):
    for client in psutil.Process(trial.caller.pid).children():
        with contextlib.suppress(psutil.NoSuchProcess):
            client.kill()


def caller_killed(trial):
    trial.orphans = psutil.Process(trial.caller.pid).children()
    trial.caller.kill()
    trial.caller.wait()


def no_fault(trial):
    """The control: alice herself sits there."""


# With their weights. The slow and the costly are rarer.
FATAL = {engine_killed: 12, bus_killed: 4}
SURVIVABLE = {
    engine_stopped: 5,
    bus_stopped: 5,
    camera_stalled: 8,
    camera_unplugged: 12,
    camera_clock_stepped: 8,
    clock_stepped: 12,
    disk_full: 12,
    display_gone: 12,
    client_killed: 12,
    caller_killed: 12,
}
CONTROL = {no_fault: 2}
