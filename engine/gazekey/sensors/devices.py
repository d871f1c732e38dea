"""Which video nodes belong to real cameras, by what sysfs says."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

NODES = Path("/dev")
SYSFS = Path("/sys/class/video4linux")


def usb_nodes() -> list[Path]:
    """Colour, infrared and metadata alike. Any program can feed a virtual camera, so root must name one.

    Not from /dev/v4l/by-id: a camera's colour and infrared nodes share a name there, and either may get it.
    """
    nodes = (NODES / entry.name for entry in SYSFS.glob("video*"))
    return sorted(filter(usb_device, nodes), key=lambda node: (len(node.name), node.name))


def is_built_in(node: Path) -> bool:
    device = usb_device(node)
    return device is not None and (device / "removable").read_text().strip() == "fixed"


def name_of(node: Path) -> str:
    """As the camera calls itself, or else its path."""
    label = SYSFS / node.resolve().name / "name"
    return label.read_text(errors="replace").strip() if label.exists() else str(node)


def usb_device(node: Path) -> Path | None:
    """Its folder in sysfs."""
    entry = (SYSFS / node.resolve().name).resolve()
    return next((folder for folder in entry.parents if (folder / "idVendor").exists()), None)


@contextlib.contextmanager
def opened(node: Path) -> Iterator[int]:
    """A descriptor for ioctls. Any number of programs can have one, even while another streams."""
    descriptor = os.open(node, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
