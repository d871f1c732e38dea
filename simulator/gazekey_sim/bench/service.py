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
from typing import NamedTuple

from gazekey.common.errors import GazekeyError
from gazekey.display.terminal import DOT
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.sandbox import Sandbox

REPEATS = 5
IDLE_SECONDS, WATCH_SECONDS = 5, 20


class Times(NamedTuple):
    cold: float
    warm: float | None = None
    ten_times: float | None = None


def wall_ms(work: Callable[[], object], repeats: int = REPEATS) -> float:
    return 1000 * statistics.median(timeit.repeat(work, number=1, repeat=repeats))


def command_ms(box: Sandbox, *words: object, repeats: int = REPEATS) -> float:
    def run() -> None:
        with start(box, *words) as process:
            complaint = process.communicate()[1].decode()
        if process.returncode not in (0, 1) or "Error" in complaint:  # 1 is a verdict
            raise GazekeyError(f"gazekey {words[0]} failed: {complaint}")

    return wall_ms(run, repeats)


def password_ms(box: Sandbox) -> float:
    return wall_ms(lambda: pam.log_in(box.pam_folder, box.alice.name, box.password))


def hung_password_ms(box: Sandbox) -> float:
    box.engine.send_signal(signal.SIGSTOP)
    try:
        return password_ms(box)
    finally:
        box.engine.send_signal(signal.SIGCONT)


def pam_login(box: Sandbox) -> tuple[float, float, float]:
    """Milliseconds: of CPU, from the call to the first dot, and from the last frame to the return."""

    def spent() -> float:
        return _cpu_seconds(box.engine.pid) + os.times().children_user + os.times().children_system

    dots: list[float] = []
    frames: list[float] = []
    box.monitor.on_output = lambda text: dots.extend([time.monotonic()] * (DOT in text))
    box.rig.on_frame = lambda frame: frames.append(time.monotonic())
    before, began = spent(), time.monotonic()
    answer, ended = pam.log_in(box.pam_folder, box.alice.name), time.monotonic()
    if not dots:
        raise GazekeyError(f"No dot was shown: {' '.join(answer.messages)}")
    return 1000 * (spent() - before), 1000 * (dots[0] - began), 1000 * (ended - frames[-1])


def idle_percent(box: Sandbox) -> float:
    return _percent_of_a_core(IDLE_SECONDS, box.engine.pid)


def watch_percent(box: Sandbox) -> float:
    with start(box, "watch") as watcher:
        time.sleep(2)
        share = _percent_of_a_core(WATCH_SECONDS, box.engine.pid, watcher.pid)
        command_ms(box, "watch", "stop", repeats=1)
    return share


def peak_mb(box: Sandbox) -> float:
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{box.engine.pid}/status").read_text())
    return int(kilobytes) * 1024 / 1e6


def start(box: Sandbox, *words: object, **variables: str) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-m", "gazekey", *map(str, words)],
        env={**os.environ, **box.environment, **variables},
        cwd=box.folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )


def _percent_of_a_core(seconds: float, *pids: int) -> float:
    before = sum(map(_cpu_seconds, pids))
    time.sleep(seconds)
    return 100 * (sum(map(_cpu_seconds, pids)) - before) / seconds


def _cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
