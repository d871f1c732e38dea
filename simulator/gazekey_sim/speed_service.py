"""Times a sandbox's engine from outside, as its users meet it."""

import os
import re
import signal
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path

from gazekey.display.terminal import DOT
from gazekey_sim.actors import genuine
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.sandbox import Sandbox

REPEATS = 5
WATCH_SECONDS = 20


def wall_ms(work: Callable[[], object]) -> float:
    return 1000 * statistics.median(timeit.repeat(work, number=1, repeat=REPEATS))


def command_ms(box: Sandbox, *words: str) -> float:
    return wall_ms(lambda: _start(box, *words).wait())


def password_ms(box: Sandbox, *, hung: bool = False) -> float:
    box.engine.send_signal(signal.SIGSTOP if hung else signal.SIGCONT)
    return wall_ms(lambda: pam.log_in(box.pam_folder, box.alice.name, box.password))


def login_cpu_ms(box: Sandbox) -> float:
    def spent() -> float:
        return _cpu_seconds(box.engine.pid) + os.times().children_user + os.times().children_system

    before = spent()
    pam.log_in(box.pam_folder, box.alice.name)
    return 1000 * (spent() - before)


def first_dot_ms(box: Sandbox) -> float:
    """From the start of the PAM call, so also the client's start, which really precedes the key."""
    delays = []
    for _ in range(REPEATS):
        box.seat(genuine)
        shown: list[float] = []
        box.monitor.on_output = lambda text: shown.extend([time.monotonic()] * (DOT in text))  # noqa: B023
        start = time.monotonic()
        pam.log_in(box.pam_folder, box.alice.name)
        delays += [each - start for each in shown[:1]]
    return 1000 * statistics.median(delays)


def watch_percent(box: Sandbox) -> float:
    with _start(box, "watch") as watcher:
        time.sleep(2)
        before = _cpu_seconds(box.engine.pid) + _cpu_seconds(watcher.pid)
        time.sleep(WATCH_SECONDS)
        spent = _cpu_seconds(box.engine.pid) + _cpu_seconds(watcher.pid) - before
        _start(box, "watch", "stop").wait()
    return 100 * spent / WATCH_SECONDS


def peak_mb(box: Sandbox) -> float:
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{box.engine.pid}/status").read_text())
    return int(kilobytes) * 1024 / 1e6


def _start(box: Sandbox, *words: str) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-m", "gazekey", *words]
    return subprocess.Popen(command, env={**os.environ, **box.environment}, stdout=subprocess.DEVNULL)


def _cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
