"""Which video devices are real cameras, by what udev and sysfs say."""

from pathlib import Path

STABLE_NAMES = Path("/dev/v4l/by-id")  # unlike /dev/videoN, these outlast a reboot
SYSFS = Path("/sys/class/video4linux")


def real_cameras() -> list[Path]:
    """Plugged-in ones first. Any program can feed a virtual camera, so root must name one to use it."""
    found = [path for path in sorted(STABLE_NAMES.glob("*-video-index0")) if _usb_port(path)]
    return sorted(found, key=is_built_in)


def is_built_in(camera: Path) -> bool:
    port = _usb_port(camera)
    return port is not None and port.read_text().strip() == "fixed"


def _usb_port(camera: Path) -> Path | None:
    """The `removable` file of the USB device behind it."""
    device = (SYSFS / camera.resolve().name).resolve()
    return next((folder / "removable" for folder in device.parents if (folder / "idVendor").exists()), None)
