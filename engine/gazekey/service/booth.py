"""The camera and the models, which serve one request at a time."""

import asyncio
import contextlib
import time
from collections.abc import Callable

from gazekey.bus.server import Call
from gazekey.challenge.procedure import Event, Notice, Procedure
from gazekey.conduct import conduct
from gazekey.errors import CameraError, RefusedError
from gazekey.models.networks import Networks
from gazekey.outcome import Outcome, Status
from gazekey.sensors.choose import open_camera
from gazekey.settings import Settings
from gazekey.vision.observer import Observer

# By this machine's clock, in case the camera's own stands still.
MAX_SECONDS = 90


class Booth:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._networks = Networks(settings.models)
        self._taken = False

    async def run(
        self, procedure: Procedure, call: Call, before_first_draw: Callable[[], None] = lambda: None
    ) -> Outcome:
        if self._taken:
            raise RefusedError("The camera is serving another request.", Status.BUSY)
        self._taken = True
        try:
            return await asyncio.to_thread(self._run, procedure, call, before_first_draw)
        finally:
            self._taken = False

    def _run(self, procedure: Procedure, call: Call, before_first_draw: Callable[[], None]) -> Outcome:
        deadline = time.monotonic() + MAX_SECONDS

        def emit(event: Event) -> None:
            if isinstance(event, Notice):
                before_first_draw()
            else:
                call.show(event)

        def cancelled() -> bool:
            if time.monotonic() > deadline:
                raise CameraError("The camera is too slow.")
            return call.gone.is_set()

        with contextlib.closing(open_camera(self._settings)) as camera:
            return conduct(procedure, camera, Observer(self._networks), emit, cancelled)
