"""A laptop's webcam: soft, noisy, compressed and late. Reading it runs the world."""

import functools
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeAlias

import cv2
import numpy as np
import simpy

from gazekey.common.arrays import Array, Image
from gazekey.sensors.camera import Frame
from gazekey_sim.eyes import Process
from gazekey_sim.faces.relief import HEIGHT, WIDTH
from gazekey_sim.scenario_file import Between

Scene: TypeAlias = Callable[[], Image]  # what stands before the lens right now

FPS = 30
DELAY = 0.06  # frames are stamped on arrival, so the engine is not told of it
SHUTTER_STEPS = 3


@dataclass(frozen=True)
class WebcamModel:
    delay_seconds: Annotated[float, Between(0, 2)] = DELAY
    exposure: Annotated[float, Between(0.05, 8)] = 1.0  # 2 is twice as bright as it should be
    settling_seconds: Annotated[float, Between(0, 10)] = 0.0  # of the exposure, from a black first frame
    shutter_seconds: Annotated[float, Between(0, 0.2)] = 0.0  # smears motion; one frame's time at most
    blur_pixels: Annotated[float, Between(0.1, 10)] = 0.7
    noise_levels: Annotated[float, Between(0, 50)] = 3.0  # of 255, in good light
    jpeg_quality: Annotated[int, Between(1, 100)] = 85
    dropped: Annotated[float, Between(0, 0.9)] = 0.0  # shares of the frames
    repeated: Annotated[float, Between(0, 0.9)] = 0.0


LAPTOP_WEBCAM = WebcamModel()


@functools.cache
def _noise() -> Array:
    """Frames cut their noise from this, which is far quicker than drawing it."""
    return np.random.default_rng(0).standard_normal(WIDTH * HEIGHT * 3 * 4, np.float32)


class Webcam:
    def __init__(
        self,
        env: simpy.Environment,
        scene: Scene,
        level: float,
        rng: np.random.Generator,
        fps: float = FPS,
        model: WebcamModel = LAPTOP_WEBCAM,
    ) -> None:
        self._env, self._scene, self._level, self._rng, self._model = env, scene, level, rng, model
        self._in_flight: deque[tuple[float, Image]] = deque()
        self._opened = env.now
        self._last: Image | None = None
        env.process(self._expose(1 / fps))

    def read(self, until: float) -> Frame:
        while True:
            arrival = self._in_flight[0][0] if self._in_flight else np.inf
            stop = max(min(arrival, until), self._env.now)
            if self._env.peek() >= stop:
                break
            self._env.step()
        if stop > self._env.now:
            self._env.run(stop)
        return Frame(stop, self._develop(self._in_flight.popleft()[1]) if arrival <= stop else None)

    def close(self) -> None:
        self._in_flight.clear()

    def _expose(self, interval: float) -> Process:
        shutter = min(self._model.shutter_seconds, interval)
        steps = SHUTTER_STEPS if shutter else 0
        yield self._env.timeout(self._rng.uniform(0, interval))
        while True:
            image = self._scene()
            for step in range(steps):
                yield self._env.timeout(shutter / steps)
                image = cv2.addWeighted(image, (step + 1) / (step + 2), self._scene(), 1 / (step + 2), 0)
            if not self._happens(self._model.dropped):
                self._in_flight.append((self._env.now + self._model.delay_seconds, image))
            yield self._env.timeout(interval - shutter)

    def _develop(self, ideal: Image) -> Image:
        model = self._model
        if self._last is not None and self._happens(model.repeated):
            return self._last.copy()
        gain = self._level * model.exposure
        if model.settling_seconds:
            gain *= 1 - math.exp((self._opened - self._env.now) / model.settling_seconds)
        start = self._rng.integers(len(_noise()) - ideal.size)
        noise = _noise()[start : start + ideal.size].reshape(ideal.shape)
        soft = cv2.GaussianBlur(ideal, (0, 0), model.blur_pixels)
        noisy = cv2.addWeighted(soft, gain, noise, model.noise_levels / self._level**0.5, 0, dtype=cv2.CV_8U)
        _, packed = cv2.imencode(".jpg", noisy, (cv2.IMWRITE_JPEG_QUALITY, model.jpeg_quality))
        self._last = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
        return self._last

    def _happens(self, chance: float) -> bool:
        return chance > 0 and self._rng.random() < chance
