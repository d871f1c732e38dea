"""The booted machine with a camera, a screen and a simulated alice."""

import contextlib
import itertools
import os
import subprocess
import termios
import threading

from desktop.machine import Machine
from desktop.screen import Screen
from desktop.signals import Signals
from desktop.sitting import Sitting
from gazekey.display.terminal import ENTER, LEAVE
from gazekey_sim.actors import genuine
from gazekey_sim.sandbox.monitor import Monitor
from gazekey_sim.sandbox.rig import Rig
from gazekey_sim.sandbox.sandbox import FIRST_OWNER
from gazekey_sim.video.screen import FOURTEEN_INCH
from gazekey_sim.visit import Visit
from support.outside import eventually

SETUP = "sudo gazekey setup --models-from /root/.cache/gazekey/models"
AT_CONSOLE = f"XDG_SEAT=seat0 XDG_SESSION_CLASS=user runuser --login alice --session-command '{SETUP}'"
SETUP_SECONDS = 300


class Laptop(contextlib.ExitStack):
    def __enter__(self):
        with contextlib.ExitStack() as undo:
            undo.push(self)
            self.machine = self.enter_context(Machine())
            self.screen = Screen(self.machine)
            bus = self.machine.path("/run/dbus/system_bus_socket")
            self.signals = self.enter_context(contextlib.closing(Signals(bus)))
            self.area, self._seeds, self._waiting = FOURTEEN_INCH, itertools.count(), None
            self._terminal = self.enter_context(contextlib.closing(Monitor()))
            self._rig = Rig(self.machine.path("/camera"), self._terminal, self._next_visit, threading.Event())
            self.callback(self._rig.close)
            self.machine.path("/camera").chmod(0o666)
            self._rig.engine_uid = int(self.machine.root("id -u gazekey"))
            undo.pop_all()
        return self

    def run_setup(self):
        """On a text console, where alice enrols and makes the trial."""
        said = []

        def answer(text):
            said.append(text)
            if "any key" in text:
                eventually(lambda: not termios.tcgetattr(self._terminal.terminal)[3] & termios.ICANON)
                self._terminal.type(" ")

        self._terminal.on_output = answer
        console = dict.fromkeys(("stdin", "stdout", "stderr"), self._terminal.terminal)
        command = ["setsid", "--wait", "--ctty", *self.machine.command(AT_CONSOLE)]
        status = subprocess.run(
            command, timeout=SETUP_SECONDS, env={"PATH": os.defpath}, **console
        ).returncode
        said = "".join(part.split(ENTER)[0] for part in "".join(said).split(LEAVE))  # less the dots
        assert status == 0, said
        print(said)

    def seat(self, actor=genuine, film=list):
        """Readies the next sitting. Returns a function that waits until the engine has opened the camera."""
        visit, sittings = self._visit(actor, film), []
        self.signals.heard.clear()

        def sit(visit):
            sittings.append(Sitting(visit, self.screen, self.signals))
            return sittings[-1]

        self._waiting, self._rig.camera_for = visit, sit
        return visit, lambda: eventually(lambda: sittings)[0]

    def _visit(self, actor, film=list):
        return Visit(actor, FIRST_OWNER, [next(self._seeds)], area=self.area, film=film)

    def _next_visit(self):
        visit, self._waiting = self._waiting or self._visit(genuine), None
        return visit
