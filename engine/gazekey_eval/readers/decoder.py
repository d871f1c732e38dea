"""Decodes videos and pictures, and refuses those that are too large."""

import contextlib
import os
import resource
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from gazekey.common.arrays import Image
from gazekey.common.errors import BadInputError
from gazekey.common.inputs import require_regular

# FFmpeg would also follow playlists, which name other files.
CONTAINERS = "asf,avi,flv,h264,hevc,matroska,mjpeg,mov,mpeg,mpegts,ogg,yuv4mpegpipe"
MAX_PIXELS = 50_000_000
MAX_FRAME_PIXELS = 10_000_000  # a decoder keeps many frames
MAX_SIDE = 30_000  # OpenCV cannot warp much more
MAX_FRAMES = 1_000_000
DECODER_BYTES = 650_000_000


class Decoder(contextlib.ExitStack):
    """OpenCV tells a size only after decoding, so each call runs under a limit on the process's memory."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", f"format_whitelist;{CONTAINERS}")
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        require_regular(path)
        self._path = path
        # OpenCV crashes on a name that is not UTF-8, and FFmpeg takes some names for URLs or patterns.
        self._name = f"/proc/self/fd/{self.enter_context(path.open('rb')).fileno()}"
        self.is_picture = cv2.haveImageReader(self._name)
        data_pages = int(Path("/proc/self/statm").read_text().split()[5])
        self._ceiling = data_pages * resource.getpagesize() + DECODER_BYTES

    def picture(self) -> Image:
        with self._confined(MAX_PIXELS):
            picture = cv2.imread(self._name)  # turns photos upright
        if picture is None:
            raise self._undecodable(MAX_PIXELS)
        self._check_size(*picture.shape[1::-1], most=MAX_PIXELS)
        return np.asarray(picture)

    def frames(self) -> Iterator[tuple[float, Image]]:
        video = self._open()
        for number in range(MAX_FRAMES + 1):
            with self._confined(MAX_FRAME_PIXELS):
                read, image = video.read()
                broken = not read and (number == 0 or video.grab())  # more would follow, so this is no end
            if broken:
                raise self._undecodable(MAX_FRAME_PIXELS)
            if not read:
                return
            self._check_size(*image.shape[1::-1], most=MAX_FRAME_PIXELS)
            yield video.get(cv2.CAP_PROP_POS_MSEC) / 1000, image
        raise self._too_long()

    def count(self) -> int:
        """The frames, without decoding them. A header's own count may be absent or wrong."""
        if self.is_picture:
            return 1
        video = self._open()
        video.set(cv2.CAP_PROP_FORMAT, -1)
        with self._confined(MAX_FRAME_PIXELS):
            for count in range(MAX_FRAMES + 1):
                if not video.grab():
                    return count
        raise self._too_long()

    def _open(self) -> cv2.VideoCapture:
        with self._confined(MAX_FRAME_PIXELS):
            video = cv2.VideoCapture(self._name, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        width, height = map(video.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        self._check_size(width, height, most=MAX_FRAME_PIXELS)
        return video

    @contextlib.contextmanager
    def _confined(self, most: int) -> Iterator[None]:
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        lower = self._ceiling if soft == resource.RLIM_INFINITY else min(soft, self._ceiling)
        resource.setrlimit(resource.RLIMIT_DATA, (lower, hard))
        try:
            yield
        except (cv2.error, MemoryError) as error:
            raise self._undecodable(most) from error
        finally:
            resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))

    def _check_size(self, width: float, height: float, *, most: int) -> None:
        if width * height > most or max(width, height) > MAX_SIDE:
            raise BadInputError(
                f"{self._path} is {width:.0f} x {height:.0f}, over the limit of {most:,} pixels "
                f"or {MAX_SIDE:,} a side. Scale it down."
            )

    def _undecodable(self, most: int) -> BadInputError:
        return BadInputError(f"{self._path} is damaged, no video or picture, or over {most:,} pixels.")

    def _too_long(self) -> BadInputError:
        return BadInputError(f"{self._path} has over {MAX_FRAMES:,} frames. Cut it shorter.")
