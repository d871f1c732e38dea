"""Real X11 and Wayland desktops, and a simulated person's view of them: screenshots."""

import contextlib
import functools
import os
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from gazekey.auth.palette import GREEN, VIOLET
from gazekey.common.stimulus import NO_TINT, Dot, Tint
from support.outside import eventually

WIDTH, HEIGHT = 1280, 720
NOBODY = 65534
HINT_ROWS = slice(round(0.55 * HEIGHT), round(0.61 * HEIGHT))
GREY = Tint(128, 128, 128)


def background(shot):
    return Tint(*shot[HEIGHT // 2, 100, ::-1].tolist())


@functools.cache
def read(ink):
    """The words in a PNG."""
    command = ["tesseract", "-", "-", "--psm", "7"]
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    return subprocess.run(
        command, input=ink, env=environment, capture_output=True, check=True
    ).stdout.decode()


class Desktop(contextlib.ExitStack):
    def __init__(self, kind):
        super().__init__()
        self.redrawn = threading.Event()
        self.first_dot_at = None
        self.shots = []
        self._dot, self._tint, self._open = None, NO_TINT, True
        self._reader = self.enter_context(ThreadPoolExecutor())
        self._ink, self._text = np.zeros(1), self._reader.submit(str)
        self._folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="gazekey-")))
        {"x11": self._start_x11, "wayland": self._start_wayland}[kind]()
        watcher = threading.Thread(target=self._watch)
        watcher.start()
        self.callback(watcher.join)
        self.callback(setattr, self, "_open", False)

    def picture(self):
        return self._dot, self._text.result() if self._text.done() else ""

    def tint(self):
        return self._tint

    def shows_window(self, shot=None):
        return background(self.screenshot() if shot is None else shot) in (GREY, GREEN, VIOLET)

    def press(self, key):
        subprocess.run([*self._typist, key], env={**os.environ, **self.environment}, check=True)

    def _spawn(self, command, **options):
        process = self.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
        self.callback(process.terminate)
        return process

    def _start_x11(self):
        command = [
            "Xvfb",
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-nocursor",
            "-fbdir",
            self._folder,
            "-dpi",
            "105",
        ]
        server = self._spawn([*command, "-screen", "0", f"{WIDTH}x{HEIGHT}x24"], stdout=subprocess.PIPE)
        self.environment = {"DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
        self._typist = ["xdotool", "key"]
        pixels = np.memmap(self._folder / "Xvfb_screen0", mode="r")[-WIDTH * HEIGHT * 4 :]
        self.screenshot = lambda: pixels.reshape(HEIGHT, WIDTH, 4)[..., :3].copy()

    def _start_wayland(self):
        (self._folder / "config").write_text(f"output * mode {WIDTH}x{HEIGHT}\nxwayland disable\n")
        os.chown(self._folder, NOBODY, NOBODY)  # sway will not run as root
        headless = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
        self.environment = {"XDG_RUNTIME_DIR": str(self._folder), "QT_QPA_PLATFORM": "wayland"}
        self._spawn(
            ["sway", "-c", self._folder / "config"],
            env={**os.environ, **headless, **self.environment},
            user=NOBODY,
            group=NOBODY,
        )
        self.environment["WAYLAND_DISPLAY"] = eventually(lambda: list(self._folder.glob("wayland-?")))[0].name
        environment = {**os.environ, **self.environment}
        self._spawn(["wtype", "-s", "600000"], env=environment)  # a keyboard, so that windows get the focus
        self._typist = ["wtype", "-s", "100", "-k"]

        def screenshot():
            shot = subprocess.run(
                ["grim", "-t", "ppm", "-"], env=environment, capture_output=True, check=True
            )
            return cv2.imdecode(np.frombuffer(shot.stdout, np.uint8), cv2.IMREAD_COLOR)

        self.screenshot = screenshot

    def _watch(self):
        while self._open:
            shot = self.screenshot()
            white = cv2.moments(
                cv2.inRange(shot, (251,) * 3, (255,) * 3), binaryImage=True
            )  # only the dot has any
            dot = self._dot if self.shows_window(shot) else None  # a shot can fall in the middle of a repaint
            if 20 < white["m00"] < 500:
                x, y = (white[moment] / white["m00"] for moment in ("m10", "m01"))
                dot = Dot(round(2 * x / WIDTH - 1, 2), round(1 - 2 * y / HEIGHT, 2))
                self.first_dot_at = self.first_dot_at or time.monotonic()
            if not (dot and self._dot and np.hypot(*np.subtract(dot, self._dot)) < 0.05) and dot != self._dot:
                self._dot = dot
                self.shots += [shot] * bool(dot)
                self.redrawn.set()
            if (tint := background(shot) if background(shot) in (GREEN, VIOLET) else NO_TINT) != self._tint:
                self._tint = tint
                self.redrawn.set()
            self._read_hint(shot)
            time.sleep(0.008)

    def _read_hint(self, shot):
        """Only when its ink changes by more than a new tint would change it."""
        line = cv2.cvtColor(shot[HINT_ROWS], cv2.COLOR_BGR2GRAY)
        ink = (line < line[0, 0] // 2) & self.shows_window(shot)
        if (ink != self._ink).sum() > 0.2 * max(ink.sum(), self._ink.sum()):
            words = functools.partial(read, cv2.imencode(".png", line)[1].tobytes()) if ink.any() else str
            self._ink, self._text = ink, self._reader.submit(words)
