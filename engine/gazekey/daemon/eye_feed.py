"""The eye tracker's samples, with the light that fell on the eyes meanwhile."""

from dataclasses import replace

import numpy as np

from gazekey.bus.light import LightMeter, screen_brightness
from gazekey.common.errors import CameraError
from gazekey.common.settings import Settings
from gazekey.recordings.recording import Recording
from gazekey.sensors.choose import open_tracker
from gazekey.sensors.tracker import Tracker


class EyeFeed:
    def __init__(self, settings: Settings, meter: LightMeter) -> None:
        self._settings, self._meter = settings, meter
        self._tracker: Tracker | None = None

    async def read(self) -> Recording:
        """What came since the last call. After a `CameraError` the next call connects again."""
        try:
            self._tracker = self._tracker or open_tracker(self._settings)
            samples = self._tracker.read()
        except CameraError:
            self._tracker = None
            raise
        ones = np.ones(len(samples.time))
        return replace(
            samples,
            screen_brightness=ones * screen_brightness(),
            ambient_lux=ones * await self._meter.ambient_lux(),
        )

    async def aclose(self) -> None:
        if self._tracker:
            self._tracker.close()
            self._tracker = None
        await self._meter.release()
