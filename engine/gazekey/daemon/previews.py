"""Shows the user what the camera sees, and the advice, until the framing is over."""

import math

import cv2

from gazekey.auth.framing import Framing
from gazekey.bus.server import Call
from gazekey.common.arrays import Image
from gazekey.common.stimulus import Advice
from gazekey.sensors.camera import Frame

WIDTH, HEIGHT = 320, 240
INTERVAL_SECONDS = 0.1
JPEG_QUALITY = 70
MAX_BYTES = 48 << 10  # the interface's promise; only a picture of pure noise comes near it


class Previews:
    """An agent gets pictures, since it was admitted as the seat's user. A caller gets only the words."""

    def __init__(self, framing: Framing, display: Call, *, pictures: bool) -> None:
        self._framing, self._display, self._pictures = framing, display, pictures
        self._sent_at, self._said = -math.inf, Advice.NONE

    def see(self, frame: Frame) -> None:
        """Before the procedure sees it, so the preview is gone before the first dot."""
        advice = Advice.NONE if self._framing.is_over else self._framing.advice
        if not self._pictures:
            words = Advice.NONE if advice is Advice.GOOD else advice
            if words is not self._said:
                self._display.signal("Hint", words.value)
            self._said = words
        elif self._framing.is_over:
            self._display.signal("Preview", b"", "")
            self._pictures = False
        elif frame.image is not None and frame.time >= self._sent_at + INTERVAL_SECONDS:
            self._sent_at = frame.time
            if len(jpeg := _mirrored(frame.image)) <= MAX_BYTES:
                self._display.signal("Preview", jpeg, advice.value)


def _mirrored(image: Image) -> bytes:
    scale = min(WIDTH / image.shape[1], HEIGHT / image.shape[0], 1)
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", cv2.flip(small, 1), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
