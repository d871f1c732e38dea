"""An engine with nothing to do sleeps until it is called, and holds no camera."""

from pathlib import Path

import psutil

from support.outside import AREA, call, eventually, me

# Both calls take the time limit fourth, and these values mean none.
FOREVER = {"ep_poll": 0xFFFFFFFF, "do_epoll_wait": 0xFFFFFFFF, "futex": 0}


def sleeps_without_an_alarm(thread):
    try:
        place, arguments = (thread / "wchan").read_text(), (thread / "syscall").read_text().split()[1:]
    except (FileNotFoundError, ProcessLookupError):  # it has just ended
        return False
    limits = [limit for name, limit in FOREVER.items() if name in place]
    return len(arguments) > 3 and [int(arguments[3], 16) & 0xFFFFFFFF] == limits


def test_after_an_attempt_no_timer_runs_and_the_camera_is_closed(box):
    engine = psutil.Process(box.engine.pid)
    descriptors, during = engine.num_fds(), []

    def unplug(frame):
        during.append(engine.num_fds())
        if len(during) > 5:
            raise ConnectionError

    box.rig.on_frame = unplug
    assert call(box, "Verify", "alice", me(), AREA)["status"] == "no-camera"
    eventually(lambda: all(map(sleeps_without_an_alarm, Path(f"/proc/{engine.pid}/task").iterdir())))
    assert engine.num_fds() == descriptors < during[0]
