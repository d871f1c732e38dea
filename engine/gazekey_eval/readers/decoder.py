"""Decodes videos and pictures, and refuses those that are too large."""

import contextlib
import os
import re
import resource
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import cv2
import PIL.Image

from gazekey.common.arrays import Image
from gazekey.common.errors import BadInputError
from gazekey_eval.readers.picture import decode, frame_count, is_preview, open_picture
from gazekey_eval.readers.signatures import first_bytes, why_unreadable

# FFmpeg would also follow playlists, which name other files.
CONTAINERS = "asf,avi,flv,h264,hevc,matroska,mjpeg,mov,mpeg,mpegts,ogg,yuv4mpegpipe"
MAX_PIXELS = 50_000_000
MAX_FRAME_PIXELS = 10_000_000  # a decoder keeps many frames
MAX_SIDE = 30_000  # OpenCV cannot warp much more
MAX_FRAMES = 1_000_000
DECODER_BYTES = 650_000_000
MOST_STRETCH = 2  # of a video's pixels; anamorphic formats reach this
HEIF = re.compile(rb".{4}ftyp(hei[cmsx]|hev[cmsx]|m[is]f1)", re.DOTALL)


@contextlib.contextmanager
def open_decoder(path: Path) -> Iterator["Decoder"]:
    start = first_bytes(path)
    if cause := why_unreadable(start):
        raise BadInputError(f"{path} is no video or picture: {cause}")
    with path.open("rb") as file:
        yield Decoder(path, file, start)


class Decoder:
    """A header may understate what decoding takes, so each call runs under a limit on memory."""

    def __init__(self, path: Path, file: BinaryIO, start: bytes) -> None:
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", f"format_whitelist;{CONTAINERS}")
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        self._path = path
        # OpenCV crashes on a name that is not UTF-8, and FFmpeg takes some names for URLs or patterns.
        self._name = f"/proc/self/fd/{file.fileno()}"
        data_pages = int(Path("/proc/self/statm").read_text().split()[5])
        self._ceiling = data_pages * resource.getpagesize() + DECODER_BYTES
        with self._confined():
            self._picture = open_picture(file)
            raw = self._picture and is_preview(self._picture)
        if self._picture is None and HEIF.match(start):  # FFmpeg would give its first tile
            raise BadInputError(f"{path} is a HEIC picture, which cannot be read. Convert it to JPEG.")
        if raw:
            raise BadInputError(f"{path} is a camera's raw file, which cannot be read. Convert it to JPEG.")

    def frames(self) -> Iterator[tuple[float, Image]]:
        """Each upright frame with its time."""
        return self._picture_frames(self._picture) if self._picture else self._video_frames()

    def _picture_frames(self, picture: PIL.Image.Image) -> Iterator[tuple[float, Image]]:
        count, time = self.count(), 0.0
        for number in range(count):
            with self._confined():
                picture.seek(number)
            self._check_size(*picture.size, most=MAX_FRAME_PIXELS if count > 1 else MAX_PIXELS)
            with self._confined():
                image, seconds = decode(picture, animated=count > 1)
            yield time, image
            time += seconds

    def _video_frames(self) -> Iterator[tuple[float, Image]]:
        video = self._open()
        for number in range(MAX_FRAMES + 1):
            with self._confined():
                read, image = video.read()
                broken = not read and (number == 0 or video.grab())  # more would follow, so this is no end
            if broken:
                raise self._undecodable(video)
            if not read:
                return
            self._check_size(*image.shape[1::-1], most=MAX_FRAME_PIXELS)
            yield video.get(cv2.CAP_PROP_POS_MSEC) / 1000, _with_square_pixels(image, video)
        raise self._too_long()

    def count(self) -> int:
        """The frames, without decoding them. A header's own count may be absent or wrong."""
        if self._picture:
            with self._confined():
                count = frame_count(self._picture)
            if count > MAX_FRAMES:
                raise self._too_long()
            return count
        video = self._open()
        video.set(cv2.CAP_PROP_FORMAT, -1)
        with self._confined():
            for count in range(MAX_FRAMES + 1):
                if not video.grab():
                    return count
        raise self._too_long()

    def _open(self) -> cv2.VideoCapture:
        with self._confined():
            video = cv2.VideoCapture(self._name, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # a phone stores how it was held; the default varies
        width, height = map(video.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        self._check_size(width, height, most=MAX_FRAME_PIXELS)
        return video

    @contextlib.contextmanager
    def _confined(self) -> Iterator[None]:
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        lower = self._ceiling if soft == resource.RLIM_INFINITY else min(soft, self._ceiling)
        resource.setrlimit(resource.RLIMIT_DATA, (lower, hard))
        try:
            with warnings.catch_warnings(action="ignore"):  # Pillow's, of sizes and of damaged notes
                yield
        except (MemoryError, PIL.Image.DecompressionBombError) as error:
            raise BadInputError(f"{self._path} is too large to decode. Scale it down.") from error
        except Exception as error:  # Pillow raises any type for a damaged file
            raise BadInputError(f"{self._path} is damaged or cut short.") from error
        finally:
            resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))

    def _check_size(self, width: float, height: float, *, most: int) -> None:
        if width * height > most or max(width, height) > MAX_SIDE:
            raise BadInputError(
                f"{self._path} is {width:.0f} x {height:.0f}, over the limit of {most:,} pixels "
                f"or {MAX_SIDE:,} a side. Scale it down."
            )

    def _undecodable(self, video: cv2.VideoCapture) -> BadInputError:
        if video.isOpened():
            codec = (int(video.get(cv2.CAP_PROP_FOURCC)) % 2**32).to_bytes(4, "little").decode("latin-1")
            cause = f"is damaged or too large, or its codec {codec!r} cannot be decoded. Convert it to H.264"
        else:
            cause = "is damaged, or no video or picture that can be read. Convert it to MP4 or JPEG"
        return BadInputError(f"{self._path} {cause}.")

    def _too_long(self) -> BadInputError:
        return BadInputError(f"{self._path} has over {MAX_FRAMES:,} frames. Cut it shorter.")


def _with_square_pixels(image: Image, video: cv2.VideoCapture) -> Image:
    """Camcorders store a picture narrower or wider than it is shown."""
    wide, high = map(video.get, (cv2.CAP_PROP_SAR_NUM, cv2.CAP_PROP_SAR_DEN))
    if wide == high or not 0 < max(wide, high) <= MOST_STRETCH * min(wide, high):
        return image
    sideways = video.get(cv2.CAP_PROP_ORIENTATION_META) in (90, 270)
    across, down = (1, wide / high) if sideways else (wide / high, 1)
    return cv2.resize(image, None, fx=across, fy=down)
