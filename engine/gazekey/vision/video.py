"""Videos and pictures on disk."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gazekey.arrays import Image
from gazekey.errors import BadInputError
from gazekey.recordings.recording import Recording

SUFFIXES = {".avi", ".bmp", ".jpeg", ".jpg", ".m4v", ".mkv", ".mov", ".mp4", ".ogv", ".png", ".webm", ".webp"}
MAX_PIXELS = 50_000_000
MAX_FRAMES = 1_000_000


def is_video(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def read_frames(path: Path) -> Iterator[tuple[float, Image]]:
    """Each frame with its time. A picture is a video of one frame."""
    os.environ.setdefault("OPENCV_IO_MAX_IMAGE_PIXELS", str(MAX_PIXELS))
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    import cv2

    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    if not path.is_file():
        raise BadInputError(f"{path} is not a file.")
    if cv2.haveImageReader(str(path)):
        try:
            picture = cv2.imread(str(path))  # unlike the video reader, this turns photos upright
        except cv2.error as error:
            raise BadInputError(f"{path} has over {MAX_PIXELS:,} pixels.") from error
        if picture is None:
            raise BadInputError(f"{path} is a damaged picture.")
        yield 0.0, picture
        return
    video = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)  # absolute, so never taken for a URL
    if video.get(cv2.CAP_PROP_FRAME_WIDTH) * video.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_PIXELS:
        raise BadInputError(f"{path} has over {MAX_PIXELS:,} pixels a frame.")
    for number in range(MAX_FRAMES):
        read, image = video.read()
        if not read:
            if number == 0:
                raise BadInputError(f"{path} is no video or picture that can be decoded.")
            return
        yield video.get(cv2.CAP_PROP_POS_MSEC) / 1000, image
    raise BadInputError(f"{path} has over {MAX_FRAMES:,} frames.")


def read_video(path: Path) -> Recording:
    """Uncalibrated gaze, the two eyes together, in degrees from the line to the camera."""
    from tqdm import tqdm

    from gazekey.challenge.sample import Need
    from gazekey.models.catalogue import default_folder
    from gazekey.models.networks import Networks
    from gazekey.vision.observer import Observer

    observer = Observer(Networks(default_folder()))
    times, gaze = [], []
    for time, image in tqdm(read_frames(path), unit=" frames", disable=None, leave=False):
        cues = observer.observe(image, time, Need.GAZE).cues
        times.append(time)
        gaze.append(np.full(2, np.nan) if cues is None else cues[:2])
    return Recording(np.array(times), np.repeat(np.array(gaze)[:, None], 2, axis=1))
