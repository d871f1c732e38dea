"""A laptop's webcam: soft, noisy, compressed and late. Reading it runs the world."""

import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
import simpy

from gazekey.common.arrays import Image
from gazekey.sensors.camera import Frame
from gazekey_sim.eyes import Process
from gazekey_sim.video.developing import Developer
from gazekey_sim.video.room_light import GAMMA
from gazekey_sim.video.webcam_model import LAPTOP_WEBCAM, WebcamModel

Scene: TypeAlias = Callable[[], Image]  # what stands before the lens right now

FPS = 30
SHUTTER_STEPS = 3
LEAST_VIDEO_FPS = 5  # fewer are stills, from a camera that has long been running
NARROW_AFTER = 10  # snapshots
HUNTING_MEMORY = 0.9  # from frame to frame
SETTLED_TIME_CONSTANTS = 6


class _Exposure(NamedTuple):
    stamp: float
    arrival: float
    picture: Image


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
        self._env, self._scene, self._rng, self._model = env, scene, rng, model
        (self._timing,) = rng.spawn(1)  # apart, so that the pictures do not depend on when they are read
        self._developer = Developer(model, level, rng)
        self._in_flight: deque[_Exposure] = deque()
        self._balance = np.zeros(3)
        self._opened = env.now if fps >= LEAST_VIDEO_FPS else -math.inf
        self._last: Image | None = None
        self._snapshots = 0
        env.process(self._expose(1 / fps))

    def read(self, until: float) -> Frame:
        while True:
            arrival = self._in_flight[0].arrival if self._in_flight else np.inf
            stop = max(min(arrival, until), self._env.now)
            if self._env.peek() >= stop:
                break
            self._env.step()
        if stop > self._env.now:
            self._env.run(stop)
        if arrival > stop:
            return Frame(stop, None)
        exposure = self._in_flight.popleft()
        return Frame(exposure.stamp, self._develop(exposure))

    def snapshot(self, picture: Image) -> Image:
        """As a frame of this moment would show it, for a reader that takes few of them."""
        self._snapshots += 1
        if self._snapshots % NARROW_AFTER == 0:
            self._developer.narrow()
        return self._develop(_Exposure(self._env.now, self._env.now, picture))

    def close(self) -> None:
        self._in_flight.clear()

    def _expose(self, interval: float) -> Process:
        shutter = min(self._model.shutter_seconds, interval)
        steps = SHUTTER_STEPS if shutter else 0
        transfer = self._model.transfer_share * interval if interval * LEAST_VIDEO_FPS <= 1 else 0
        yield self._env.timeout(self._timing.uniform(0, interval))
        while True:
            image = self._scene()
            for step in range(steps):
                yield self._env.timeout(shutter / steps)
                image = cv2.addWeighted(image, (step + 1) / (step + 2), self._scene(), 1 / (step + 2), 0)
            if self._timing.random() >= self._model.dropped:
                due = self._env.now + self._model.delay_seconds
                stamp = due + self._timing.normal(0, self._model.stamp_jitter_seconds)
                self._in_flight.append(_Exposure(stamp, max(stamp, due + transfer), image))
            yield self._env.timeout(interval - shutter)

    def _develop(self, exposure: _Exposure) -> Image:
        model = self._model
        if self._last is not None and self._rng.random() < model.repeated:
            return self._last.copy()
        settled, since = 1.0, exposure.stamp - self._opened
        if model.settling_seconds and since < SETTLED_TIME_CONSTANTS * model.settling_seconds:
            settled -= math.exp(-max(since, 0) / model.settling_seconds)
        self._balance = HUNTING_MEMORY * self._balance + self._rng.normal(0, model.hunting, 3) * (1, 0, 1)
        gains = np.exp(self._balance / GAMMA + (0, self._rng.normal(0, model.colour_noise), 0))
        self._last = self._developer.develop(exposure.picture, settled, gains)
        return self._last
