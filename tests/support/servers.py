"""A real X server or Wayland compositor with no screen, its keyboard and its screenshots."""

import contextlib
import io
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from support.outside import eventually

NOBODY = 65534


class Server(contextlib.ExitStack):
    def __init__(self, kind, size=(1280, 720), scale=1):
        super().__init__()
        self.kind, self.size, self.scale = kind, size, scale
        self._folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="gazekey-")))
        {"x11": self._start_x11, "wayland": self._start_wayland}[kind]()

    def run(self, *command):
        environment = {**os.environ, **self.environment}
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout

    def press(self, key):
        self.run(*(["xdotool", "key"] if self.kind == "x11" else ["wtype", "-s", "100", "-k"]), key)

    def click(self):
        self.run("xdotool", "click", "1")

    def sway(self, *words):
        return self.run("swaymsg", "-s", next(self._folder.glob("sway-ipc*")), *words)

    def screenshot(self, *options):
        """Rows of red, green and blue."""
        if self.kind == "wayland":
            return np.array(Image.open(io.BytesIO(self.run("grim", *options, "-t", "ppm", "-"))))
        width, height = self.size
        pixels = np.memmap(self._folder / "Xvfb_screen0", mode="r")[-width * height * 4 :]
        return pixels.reshape(height, width, 4)[..., 2::-1].copy()

    def _spawn(self, command, **options):
        process = self.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
        self.callback(process.terminate)
        return process

    def _start_x11(self):
        options = f"-displayfd 1 -nolisten tcp -nocursor -noreset -dpi 105 -fbdir {self._folder}".split()
        command = ["Xvfb", *options, "-screen", "0", "{}x{}x24".format(*self.size)]
        self.process = self._spawn(command, stdout=subprocess.PIPE)
        self.environment = {"DISPLAY": f":{int(self.process.stdout.readline())}", "WAYLAND_DISPLAY": ""}

    def _start_wayland(self):
        mode = "output * mode {}x{} scale {}".format(*self.size, self.scale)
        (self._folder / "config").write_text(f"{mode}\nxwayland disable\nswaybg_command -\n")
        os.chown(self._folder, NOBODY, NOBODY)  # sway will not run as root
        headless = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
        self.environment = {"XDG_RUNTIME_DIR": str(self._folder)}
        self.process = self._spawn(
            ["sway", "-c", self._folder / "config"],
            env={**os.environ, **headless, **self.environment},
            user=NOBODY,
            group=NOBODY,
        )
        self.environment["WAYLAND_DISPLAY"] = eventually(lambda: list(self._folder.glob("wayland-?")))[0].name
        # A keyboard, so that windows get the focus.
        self._spawn(["wtype", "-s", "600000"], env={**os.environ, **self.environment})
