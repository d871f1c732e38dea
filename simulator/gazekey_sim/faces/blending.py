"""Quicker forms of OpenCV's blend and blur, which a rendered frame spends most of its time in."""

import functools

import cv2
import numpy as np

from gazekey.common.arrays import Array, Image


def blend(over: Image, under: Image, cover: Image) -> Image:
    """`cover` is one channel, in which 255 hides all of `under`."""
    shown = cv2.merge([cover] * over.shape[2])
    hidden = cv2.bitwise_not(shown)
    return cv2.add(cv2.multiply(over, shown, scale=1 / 255), cv2.multiply(under, hidden, scale=1 / 255))


def blur(image: Array, sigma: float, depth: int = -1) -> Array:
    return cv2.sepFilter2D(image, depth, _gaussian(sigma), _gaussian(sigma))


def plain(colour: Array, like: Image) -> Image:
    """A picture of one colour."""
    row = np.tile(np.asarray(colour).round().clip(0, 255).astype(np.uint8), like.shape[1])
    return np.tile(row, len(like)).reshape(like.shape)


@functools.lru_cache(16)
def _gaussian(sigma: float) -> Array:
    return cv2.getGaussianKernel(round(6 * sigma + 1) | 1, sigma, cv2.CV_32F)
