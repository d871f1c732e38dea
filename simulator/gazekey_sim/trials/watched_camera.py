"""The watch's work on a simulated webcam. Only the frames that it reads are drawn."""

import numpy as np

from gazekey.common.arrays import Image
from gazekey.common.stimulus import NO_VEIL, Tint, Veil
from gazekey.watch.actions import CheckFace, CheckLight
from gazekey.watch.face_watch import FPS, FaceWatch
from gazekey.watch.results import FaceSeen, LightSeen
from gazekey_sim.visit import Visit

THEMES = (35, 235)  # the grey of what is on the screen: half of all people work in the dark one
ARRIVAL_SECONDS = 0.12  # from an exposure until the engine has judged it; assumed


class WatchedCamera:
    def __init__(self, visit: Visit, face: FaceWatch, rng: np.random.Generator, start: float = 0) -> None:
        """`start` is the watch's time at the visit's beginning."""
        self._visit, self._face, self._start = visit, face, start
        self.is_stuck = False  # the stream repeats its last frame
        self._last: Image | None = None
        self._grey = int(rng.choice(THEMES))
        self._show(NO_VEIL)

    def use(self, now: float, action: CheckFace | CheckLight) -> tuple[FaceSeen | LightSeen, float]:
        """What came of it, and when."""
        self._visit.skip_to(now - self._start)
        if isinstance(action, CheckFace):
            return self._face.check(action, self._picture(), self._visit.screen.now), now
        return self._face.check_light(action, self._read, self._show), self._visit.screen.now + self._start

    def _picture(self) -> Image:
        if self._last is None or not self.is_stuck:
            self._last = self._visit.snapshot()
        return self._last

    def _read(self) -> tuple[Image, float]:
        self._visit.skip_to(self._visit.screen.now + 1 / min(FPS, self._visit.fps))
        return self._picture(), self._visit.screen.now

    def _show(self, veil: Veil) -> None:
        """Compositors blend in sRGB."""
        mixed = (round(self._grey + veil.opacity * (part - self._grey)) for part in veil[:3])
        self._visit.screen.show(Tint(*mixed), after=ARRIVAL_SECONDS)
