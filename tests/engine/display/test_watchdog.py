import signal
import subprocess
import sys

SCRIPT = """
import asyncio, os, signal, time
from gazekey.display import watchdog
watchdog.BEAT_SECONDS = 0.02
async def main():
    dog = watchdog.Watchdog()
    dog.start(0.8)
    {}
asyncio.run(main())
"""
ENDINGS = {
    "time.sleep(30)": -signal.SIGKILL,
    "os.kill(os.getpid(), signal.SIGSTOP)": -signal.SIGKILL,
    "await asyncio.sleep(1.2)": 0,
    "dog.stop(); time.sleep(1.2)": 0,
}


def test_only_a_process_that_hangs_while_it_is_watched_is_killed():
    processes = {line: subprocess.Popen([sys.executable, "-c", SCRIPT.format(line)]) for line in ENDINGS}
    try:
        assert {line: process.wait(20) for line, process in processes.items()} == ENDINGS
    finally:
        for process in processes.values():
            process.kill()
