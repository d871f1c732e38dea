"""What the engine asks of a camera."""

from typing import NamedTuple, Protocol

from gazekey.common.arrays import Image


class Frame(NamedTuple):
    time: float  # seconds on the camera's clock
    image: Image | None  # None if the deadline came first


class Camera(Protocol):
    """The camera's clock times a whole attempt, so a simulated camera brings virtual time with it."""

    def read(self, until: float) -> Frame:
        """Wait for the next frame, but not past `until`. Raises `CameraError`."""

    def close(self) -> None: ...
