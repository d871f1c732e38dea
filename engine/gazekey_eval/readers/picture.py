"""Pictures and animations, upright as a viewer shows them."""

import mmap
import re
from typing import BinaryIO

import numpy as np
import PIL.Image
from PIL import ExifTags, ImageOps

from gazekey.common.arrays import Image

# Pillow would also hand PostScript to Ghostscript.
FORMATS = ("AVIF", "BMP", "GIF", "JPEG", "JPEG2000", "PNG", "PPM", "TIFF", "WEBP")
ANIMATIONS = ("AVIF", "GIF", "PNG", "WEBP")  # the further pictures of a JPEG or TIFF have no times
BROWSER_FRAME_MS = 100  # for a frame that states no duration
JPEG_END = b"\xff\xd9"
JPEG_START_BYTES = 20
FEWEST_STREAM_FRAMES = 5  # a phone appends up to three depth and gain maps to a photo


def open_picture(file: BinaryIO) -> PIL.Image.Image | None:
    """Reads only the header. None if the file is no picture."""
    try:
        picture = PIL.Image.open(file, formats=FORMATS)
    except PIL.UnidentifiedImageError:
        return None
    return None if picture.format == "JPEG" and _is_jpeg_stream(file) else picture


def is_preview(picture: PIL.Image.Image) -> bool:
    """A camera's raw file is a TIFF whose first picture is only a thumbnail."""
    return picture.format == "TIFF" and picture.getexif().get(ExifTags.Base.NewSubfileType) == 1


def frame_count(picture: PIL.Image.Image) -> int:
    return int(getattr(picture, "n_frames", 1)) if picture.format in ANIMATIONS else 1


def decode(picture: PIL.Image.Image, *, animated: bool) -> tuple[Image, float]:
    """The current frame in BGR, and how many seconds it is shown."""
    frame = picture.copy() if animated else picture  # the next frame is drawn over this one
    frame.getexif()
    frame.info.pop("exif", None)  # else Pillow writes it anew, and fails on a camera's malformed tag
    ImageOps.exif_transpose(frame, in_place=True)
    if frame.mode.startswith("I"):  # infrared cameras fill only 10 or 12 of the 16 bits
        levels = np.asarray(frame)
        frame = PIL.Image.fromarray((levels >> max(0, int(levels.max()).bit_length() - 8)).astype(np.uint8))
    if frame.mode not in ("RGB", "RGBA"):
        frame = frame.convert("RGBA")
    pixels = np.frombuffer(bytearray(frame.tobytes("raw", "BGR")), np.uint8)
    seconds = (picture.info.get("duration") or BROWSER_FRAME_MS) / 1000
    return pixels.reshape(frame.height, frame.width, 3), seconds


def _is_jpeg_stream(file: BinaryIO) -> bool:
    """A webcam's bare MJPEG is one JPEG after another."""
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        joint = re.escape(JPEG_END + content[:JPEG_START_BYTES])
        return 1 + len(re.findall(joint, content)) >= FEWEST_STREAM_FRAMES
