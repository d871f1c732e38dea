"""Opens the sensors that the settings name."""

from pathlib import Path

from gazekey.errors import CameraError
from gazekey.sensors.camera import Camera
from gazekey.sensors.frame_socket import SocketCamera
from gazekey.sensors.tracker import Tracker
from gazekey.sensors.v4l2 import V4L2Camera
from gazekey.settings import Settings

# These names outlast a reboot, and udev gives none to a loopback device.
STABLE_NAMES = Path("/dev/v4l/by-id")


def find_camera(settings: Settings) -> Path:
    path = settings.camera or min(STABLE_NAMES.glob("*-video-index0"), default=None)
    if path is None:
        raise CameraError("No camera was found.")
    if not (path.is_char_device() or path.is_socket()):
        raise CameraError(f"There is no camera at {path}.")
    return path


def open_camera(settings: Settings) -> Camera:
    path = find_camera(settings)
    return SocketCamera(path, settings.sensor_uid) if path.is_socket() else V4L2Camera(path)


def find_tracker(settings: Settings) -> Path:
    if settings.tracker is None:
        raise CameraError("The engine's settings name no eye tracker.")
    if not settings.tracker.is_socket():
        raise CameraError(f"There is no eye tracker at {settings.tracker}.")
    return settings.tracker


def open_tracker(settings: Settings) -> Tracker:
    return Tracker(find_tracker(settings), settings.sensor_uid)
