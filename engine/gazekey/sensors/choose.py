"""Opens the sensors that the settings name."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from gazekey.common.errors import CameraError
from gazekey.common.settings import Settings
from gazekey.sensors.camera import Camera
from gazekey.sensors.devices import is_built_in, real_cameras
from gazekey.sensors.frame_socket import SocketCamera
from gazekey.sensors.tracker import Tracker
from gazekey.sensors.v4l2 import V4L2Camera


def find_cameras(settings: Settings, *, lid_closed: bool) -> list[Path]:
    """Those that could serve now, in order."""
    present = [
        path for path in settings.camera or real_cameras() if path.is_char_device() or path.is_socket()
    ]
    if not present:
        named = " or ".join(map(str, settings.camera))
        raise CameraError(f"There is no camera at {named}." if named else "No camera was found.")
    if not (usable := [path for path in present if not (lid_closed and is_built_in(path))]):
        raise CameraError("The only camera is in the closed lid.")
    return usable


def open_camera(paths: Sequence[Path], socket_uid: int) -> Camera:
    """The first that is not busy."""
    for path in paths[:-1]:
        with contextlib.suppress(CameraError):
            return open_camera([path], socket_uid)
    return SocketCamera(paths[-1], socket_uid) if paths[-1].is_socket() else V4L2Camera(paths[-1])


def find_tracker(settings: Settings) -> Path:
    if settings.tracker is None:
        raise CameraError("The engine's settings name no eye tracker.")
    if not settings.tracker.is_socket():
        raise CameraError(f"There is no eye tracker at {settings.tracker}.")
    return settings.tracker


def open_tracker(settings: Settings) -> Tracker:
    return Tracker(find_tracker(settings), settings.sensor_uid)
