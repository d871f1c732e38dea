"""What a webcam does to a perfect picture: blur, gain, noise, denoising and compression."""

import functools
from typing import TypeAlias

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image
from gazekey_sim.faces.blending import blur
from gazekey_sim.video.webcam_model import WebcamModel

Region: TypeAlias = tuple[slice, slice]

BLOCK = 16  # pixels; JPEG's, at half the colour resolution
PROBE = 8  # pixels between those that are compared for a change
NOISE_VALUES = 2_000_000  # over twice a frame's
MOVING_LEVELS = 4  # denoising fades out between this change in brightness and twice this


@functools.cache
def _noise() -> Array:
    """Frames cut their noise from this, which is far quicker than drawing it."""
    return np.random.default_rng(0).standard_normal(NOISE_VALUES, np.float32)


class Developer:
    """Serves one run of frames.

    To save time, only the region in which the scene has ever changed is developed anew: as a rule, the head.
    The rest follows the exposure, but keeps the noise and the white balance of the first frame.
    """

    def __init__(self, model: WebcamModel, level: float, rng: np.random.Generator) -> None:
        self._model, self._rng = model, rng
        self._gain, self._noise_levels = level * model.exposure, model.noise_levels / level**0.5
        self._first: tuple[Image, Image] | None = None  # probed, and developed
        self._latest: tuple[Image, Image] | None = None
        self._changed: Array | None = None
        self._held: Array = np.zeros(0)  # what the denoiser remembers

    def develop(self, ideal: Image, settled: float, balance: Array) -> Image:
        """`settled` is the share of its exposure that the camera has reached, and `balance` are BGR gains."""
        probed = cv2.resize(ideal, None, fx=1 / PROBE, fy=1 / PROBE, interpolation=cv2.INTER_NEAREST)
        if self._first is None:
            sensed = self._sensed(ideal, self._gain)
            self._first, self._held = (probed, self._compressed(sensed)), settled * sensed
            return cv2.convertScaleAbs(self._first[1], alpha=settled)
        region = self._region(cv2.absdiff(probed, self._first[0]))
        sensed = self._denoised(self._sensed(ideal[region], self._gain * settled), region)
        sensed *= np.tile(balance.astype(np.float32), (sensed.shape[1], 1))
        frame = cv2.convertScaleAbs(self._first[1], alpha=settled) if settled < 1 else self._first[1].copy()
        frame[region] = self._compressed(sensed)
        self._latest = (probed, frame) if settled == 1 else None
        return frame

    def narrow(self) -> None:
        """Counts changes from the latest frame on, or a long run would end up developing all of each."""
        if self._latest:
            self._first, self._changed = self._latest, None

    def _region(self, change: Array) -> Region:
        """In whole blocks, with a margin. All of it if nothing has changed, since a face may be anywhere."""
        self._changed = change if self._changed is None else cv2.max(self._changed, change)
        left, top, width, height = cv2.boundingRect(self._changed.reshape(len(change), -1))
        if not width:
            return np.s_[:, :]
        return _blocks(top, top + height), _blocks(left // 3, (left + width + 2) // 3)

    def _sensed(self, ideal: Image, gain: float) -> Array:
        soft = blur(ideal, self._model.blur_pixels, cv2.CV_32F)
        start = self._rng.integers(NOISE_VALUES - soft.size)
        noise = _noise()[start : start + soft.size].reshape(soft.shape)
        return cv2.addWeighted(soft, gain, noise, self._noise_levels, 0)

    def _denoised(self, image: Array, region: Region) -> Array:
        """Parts that stand still keep a share of the last frame."""
        if self._model.denoising:
            held = self._held[region]
            change = cv2.blur(cv2.cvtColor(cv2.subtract(image, held), cv2.COLOR_BGR2GRAY), (5, 5))
            keep = self._model.denoising * (2 - abs(change) / MOVING_LEVELS).clip(0, 1)
            held[:] = image = cv2.blendLinear(held, image, keep, 1 - keep)
        return image

    def _compressed(self, sensed: Array) -> Image:
        image = cv2.convertScaleAbs(cv2.threshold(sensed, 0, 0, cv2.THRESH_TOZERO)[1])
        if sigma := self._model.chroma_blur_pixels:
            luma, *chroma = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
            chroma = [blur(each, sigma) for each in chroma]
            image = cv2.cvtColor(cv2.merge([luma, *chroma]), cv2.COLOR_YCrCb2BGR)
        _, packed = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, self._model.jpeg_quality))
        return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


def _blocks(first: int, end: int) -> slice:
    """From probes to pixels."""
    return slice(max((first - 1) * PROBE // BLOCK, 0) * BLOCK, -(-(end + 1) * PROBE // BLOCK) * BLOCK)
