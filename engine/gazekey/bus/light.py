"""The light on the user's eyes, which the pupil answers."""

import asyncio
import contextlib
import math
from pathlib import Path

from dbus_fast import DBusError
from dbus_fast.aio import MessageBus

from gazekey.bus.calls import Remote

PROXY = Remote("net.hadess.SensorProxy", "/net/hadess/SensorProxy", "net.hadess.SensorProxy")
BACKLIGHTS = Path("/sys/class/backlight")
ANSWER_SECONDS = 0.5
# Only changes matter, and only in proportion, so a rough scale will do where there are no lux.
LUX_PER_VENDOR_PERCENT = 10
USUAL_FACE = 110  # brightness, of 255; assumed
USUAL_LUX = 50  # at that brightness; assumed
GAMMA = 2.2


class LightMeter:
    def __init__(self, bus: MessageBus) -> None:
        self.face_brightness: float | None = None  # from the camera, for want of a sensor
        self._bus = bus
        self._claimed = False
        self._has_read = False  # the proxy gives 0 until the sensor's first reading

    async def ambient_lux(self) -> float:
        """NaN while the sensor wakes: the camera's estimate would look like a change of light."""
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                # Each time: the level is updated only while claimed, and a claim ends with the proxy, or
                # with another meter's release on this connection. It stands even if its answer is late.
                self._claimed = True
                await PROXY.call(self._bus, "ClaimLight")
                facts = await PROXY.properties(self._bus)
        except TimeoutError:  # newer proxies answer a claim only with the first reading
            return math.nan
        except DBusError:
            return self._from_camera()
        if not facts["HasAmbientLight"]:
            return self._from_camera()
        scale = 1 if facts["LightLevelUnit"] == "lux" else LUX_PER_VENDOR_PERCENT
        self._has_read |= facts["LightLevel"] > 0
        return float(facts["LightLevel"]) * scale if self._has_read else math.nan

    def _from_camera(self) -> float:
        if self.face_brightness is None:
            return math.nan
        return float(USUAL_LUX * (self.face_brightness / USUAL_FACE) ** GAMMA)

    async def release(self) -> None:
        claimed, self._claimed = self._claimed, False
        if not claimed:
            return
        with contextlib.suppress(DBusError, OSError, EOFError):
            async with asyncio.timeout(ANSWER_SECONDS):
                await PROXY.call(self._bus, "ReleaseLight")


def screen_brightness() -> float:
    """From 0 to 1, or NaN without a backlight."""
    for folder in sorted(BACKLIGHTS.glob("*")):
        with contextlib.suppress(OSError, ValueError, ZeroDivisionError):
            return int((folder / "brightness").read_text()) / int((folder / "max_brightness").read_text())
    return math.nan
