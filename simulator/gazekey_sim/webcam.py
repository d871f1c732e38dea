"""A laptop's webcam: soft, noisy, compressed and late. Reading it runs the world."""

import functools
from collections import deque
from collections.abc import Callable
from typing import TypeAlias

import cv2
import numpy as np
import simpy

from gazekey.arrays import Array, Image
from gazekey.sensors.camera import Frame
from gazekey_sim.eyes import Process
from gazekey_sim.faces.render import HEIGHT, WIDTH

Scene: TypeAlias = Callable[[], Image]  # what stands before the lens right now

FPS = 30
DELAY = 0.06  # frames are stamped on arrival, so the engine is not told of it
BLUR_PIXELS = 0.7
NOISE_LEVELS = 3.0
JPEG_QUALITY = 85


@functools.cache
def _noise() -> Array:
    """Frames cut their noise from this, which is far quicker than drawing it."""
    return np.random.default_rng(0).standard_normal(WIDTH * HEIGHT * 3 * 4, np.float32)


class Webcam:
    def __init__(
        self, env: simpy.Environment, scene: Scene, level: float, rng: np.random.Generator, fps: float = FPS
    ) -> None:
        self._env, self._scene, self._level, self._rng = env, scene, level, rng
        self._in_flight: deque[tuple[float, Image]] = deque()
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
        yield self._env.timeout(self._rng.uniform(0, interval))
        while True:
            self._in_flight.append((self._env.now + DELAY, self._scene()))
            yield self._env.timeout(interval)

    def _develop(self, ideal: Image) -> Image:
        start = self._rng.integers(len(_noise()) - ideal.size)
        noise = _noise()[start : start + ideal.size].reshape(ideal.shape)
        soft = cv2.GaussianBlur(ideal, (0, 0), BLUR_PIXELS)
        noisy = cv2.addWeighted(soft, self._level, noise, NOISE_LEVELS / self._level**0.5, 0, dtype=cv2.CV_8U)
        _, packed = cv2.imencode(".jpg", noisy, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))
        return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
