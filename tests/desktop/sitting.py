"""A simulated person before the real screen. Their clock stands still while the screen catches up."""

import math
import time

from desktop.screen import GREY, find_dot, find_guide, find_smile, ground
from gazekey.common.stimulus import NO_TINT

START_SECONDS = 0.5  # from opening until its clock runs: quick for a USB camera
PAINT_SECONDS = 1.5  # the engine gives up on a camera that is silent for 2 s


def _tint(shot):
    if (shot[0, 0] != shot[-1, 0]).any():
        return None  # half painted
    return NO_TINT if ground(shot) == GREY else ground(shot)


# For each signal: how to make it out in the pixels, and how near that must be to count as drawn.
READERS = {
    "Tint": (_tint, 0),
    "Dot": (find_dot, 0.01),
    "Smile": (find_smile, 0.1),
    "Guide": (find_guide, 0.2),
}


class Sitting:
    """A camera. The engine's signals say when to look; what the person gets is read from the pixels."""

    def __init__(self, visit, screen, signals):
        self.visit, self._screen, self._signals = visit, screen, signals
        self.paints = []  # seconds from a Dot or Tint to its pixels
        self.shots = []  # the camera's time and the screen, at each change
        self.never_drawn = []
        self.opened_at, self.first_asked_at, self.first_dot_at = time.monotonic(), None, None
        self._looked_up_to = len(signals.heard)
        self._wall_at_zero = self.opened_at + START_SECONDS

    def read(self, until):
        if not self.first_asked_at:
            self.first_asked_at = time.monotonic()
            time.sleep(max(self._wall_at_zero - self.first_asked_at, 0))
            self.shots.append((-START_SECONDS, self._screen.shot()))
        self._signals.catch_up()
        news = self._signals.heard[self._looked_up_to :]
        self._looked_up_to += len(news)
        self._look({each.name: each for each in news if each.name in READERS})
        frame = self.visit.camera.read(until)
        ahead = self._wall_at_zero + self.visit.screen.now - time.monotonic()
        self._wall_at_zero -= min(ahead, 0)
        time.sleep(max(ahead, 0))  # a camera's clock never outruns the wall's
        return frame

    def close(self):
        self.visit.camera.close()

    def _look(self, awaited):
        deadline = time.monotonic() + PAINT_SECONDS
        while awaited:
            shot, now = self._screen.shot(), time.monotonic()
            for name, signal in list(awaited.items()):
                read, tolerance = READERS[name]
                if (seen := read(shot)) is not None and math.dist(seen, signal.body) <= tolerance:
                    self._see(seen, awaited.pop(name), now)
                elif now > deadline:
                    self.never_drawn.append((awaited.pop(name), seen))
            if awaited:
                time.sleep(0.002)
            else:
                self.shots.append((self.visit.screen.now, shot))

    def _see(self, stimulus, signal, now):
        self.visit.screen.show(stimulus)
        if signal.name in ("Dot", "Tint"):
            self.paints.append(now - signal.time)
        if signal.name == "Dot" and not self.first_dot_at:
            self.first_dot_at = now
