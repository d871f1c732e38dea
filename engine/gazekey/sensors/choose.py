"""Opens the sensors that the settings name."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from gazekey.common.errors import CameraError
from gazekey.common.settings import Settings
from gazekey.sensors.camera import Camera
from gazekey.sensors.devices import is_built_in, usb_device, usb_nodes
from gazekey.sensors.formats import Offer, offer_of
from gazekey.sensors.frame_socket import SocketCamera
from gazekey.sensors.tracker import Tracker
from gazekey.sensors.v4l2 import FULL_FPS, V4L2Camera


def find_cameras(settings: Settings, *, lid_closed: bool) -> list[Path]:
    """Those that could serve now, in order."""
    nodes = [node for path in settings.camera for node in _named_by(path)] or _best_first(usb_nodes())
    offers = {node: offer_of(node) for node in nodes if node.is_char_device() or node.is_socket()}
    if not (present := [node for node, offer in offers.items() if offer < Offer.GREY]):
        if grey := [node for node, offer in offers.items() if offer is Offer.GREY]:
            raise CameraError(f"{grey[0]} gives no colour, as an infrared camera. Gaze needs a colour one.")
        named = " or ".join(map(str, settings.camera))
        raise CameraError(f"There is no camera at {named}." if named else "No camera was found.")
    if not (usable := [path for path in present if not (lid_closed and is_built_in(path))]):
        raise CameraError("The only camera is in the closed lid.")
    return usable


def _named_by(path: Path) -> list[Path]:
    """A by-id name is a whole camera's: it can lead to the infrared node after one boot and not the next."""
    if path.parent.name == "by-id" and (device := usb_device(path)):
        return _best_first([node for node in usb_nodes() if usb_device(node) == device]) or [path]
    return [path]


def _best_first(nodes: list[Path]) -> list[Path]:
    return sorted(nodes, key=lambda node: (is_built_in(node), offer_of(node)))


def open_camera(
    paths: Sequence[Path], socket_uid: int, fps: float = FULL_FPS, control_notes: Path | None = None
) -> Camera:
    """The first that is not busy. A socket's camera keeps its own rate."""
    for path in paths[:-1]:
        with contextlib.suppress(CameraError):
            return open_camera([path], socket_uid, fps, control_notes)
    last = paths[-1]
    return SocketCamera(last, socket_uid) if last.is_socket() else V4L2Camera(last, fps, control_notes)


def find_tracker(settings: Settings) -> Path:
    if settings.tracker is None:
        raise CameraError("The engine's settings name no eye tracker.")
    if not settings.tracker.is_socket():
        raise CameraError(f"There is no eye tracker at {settings.tracker}.")
    return settings.tracker


def open_tracker(settings: Settings) -> Tracker:
    return Tracker(find_tracker(settings), settings.sensor_uid)
