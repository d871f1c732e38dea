"""One fault at one moment of an attempt, and then the password while the fault still stands."""

import contextlib
import time

import numpy as np
import psutil

from faults import injection
from faults.caller import Caller
from gazekey.sensors.camera import Frame
from gazekey_sim.actors import genuine, nobody
from gazekey_sim.sandbox import pam
from gazekey_sim.sandbox.monitor import Monitor
from support.outside import counters, eventually

BEFORE, PROMPT = "before", "prompt"
MOMENTS = [BEFORE] * 2 + [PROMPT] * 2 + list(range(1, 9))  # or at this frame; the dot comes after the third


class Picture:
    """A camera that shows one frame of alice, which gets as far as the dot, and then an empty room."""

    def __init__(self, image):
        self.now, self._image, self._shown = 0.0, image, 0

    def read(self, until):
        if self.now < until < self.now + 1 / 15:
            self.now = until
            return Frame(until, None)
        self.now, self._shown = self.now + 1 / 15, self._shown + 1
        return Frame(self.now, self._image if self._shown <= 8 else np.zeros_like(self._image))

    def close(self):
        pass


class Trial(contextlib.ExitStack):
    def __init__(self, campaign, fault):
        super().__init__()
        self.campaign, self.box, self.chance, self.fault = campaign, campaign.box, campaign.chance, fault
        self.moment = self.chance.choice(MOMENTS)
        self.picture, self.caller = Picture(campaign.image), campaign.caller
        self.hold_frame, self.orphans, self.may_draw = lambda: None, [], True
        self.struck, self.drew, self._frames = False, False, 0

    def run(self):
        """Returns whether gaze was granted, and how long the two calls took."""
        box = self.box
        self._set_up()
        self._reach(BEFORE)
        began = time.monotonic()
        granted = self.caller.authenticate(box.pam_folder, self._choose_gaze) == 0
        between, reached = time.monotonic(), self.struck
        assert not granted or self.fault is injection.no_fault, "a wrong accept"
        assert self.may_draw or not self.drew, "a dot was drawn that could not be counted"
        assert granted or not self.drew or counters(box).read(box.alice).failures, "an attempt went uncounted"
        self._reach(self.moment)
        assert self.campaign.caller.authenticate(box.pam_folder, lambda _: box.password) == 0, "no password"
        eventually(lambda: not any(map(_lives, self.orphans)))
        if self.fault is injection.bus_killed:
            assert box.engine.wait(60) == 1  # which has systemd start it again
        seconds = (between - began, time.monotonic() - between)
        return {"granted": granted, "struck": reached, "drew": self.drew}, seconds

    def _set_up(self):
        box, self._monitor = self.box, self.box.monitor
        counters(box).record_password(box.alice)
        if self.fault is injection.no_fault:
            box.seat(genuine)
        else:
            box.seat(nobody).camera = self.picture
        if self.fault is injection.caller_killed:
            self.caller = self.enter_context(Caller())
        if self.fault is injection.display_gone:
            self.display = self.enter_context(contextlib.ExitStack())
            self._monitor = self.display.enter_context(contextlib.closing(Monitor()))
        arguments = box.module_arguments.replace(box.monitor.path, self._monitor.path)
        pam.write_stack(box.pam_folder, box.module, arguments, box.password)
        self._monitor.written, box.rig.on_frame = "", self._on_frame

    def _reach(self, moment):
        if moment == self.moment and not self.struck:
            self.struck = True
            self.fault(self)

    def _choose_gaze(self, prompt):
        self._reach(PROMPT)
        return "" if "gaze" in prompt else "wrong"

    def _on_frame(self, frame):
        """The engine is waiting for this frame, so it cannot race the fault."""
        self.drew |= self._monitor.picture()[0] is not None
        self._frames += 1
        self._reach(self._frames)
        self.hold_frame()


def _lives(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
