"""Videos and pictures on disk."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gazekey.common.arrays import Image
from gazekey.recordings.recording import Recording
from gazekey_eval.readers.signatures import first_bytes, may_hold_pictures


def is_video(path: Path) -> bool:
    """Or a picture. Told from the content."""
    return may_hold_pictures(first_bytes(path))


def read_frames(path: Path) -> Iterator[tuple[float, Image]]:
    """Each frame with its time. A picture is a video of one frame."""
    from gazekey_eval.readers.decoder import open_decoder  # loads OpenCV

    with open_decoder(path) as decoder:
        yield from decoder.frames()


def read_video(path: Path) -> Recording:
    """Uncalibrated gaze, the two eyes together, in degrees from the line to the camera."""
    from tqdm import tqdm

    from gazekey.common.sample import Need
    from gazekey.models.catalogue import default_folder
    from gazekey.models.networks import Networks
    from gazekey.vision.observer import Observer
    from gazekey_eval.readers.decoder import open_decoder

    with open_decoder(path) as decoder:
        count = decoder.count()
    observer = Observer(Networks(default_folder()))

    def measure(time: float, image: Image) -> tuple[float, ...]:
        features = observer.observe(image, time, Need.GAZE).gaze_features
        return (time, np.nan, np.nan) if features is None else (time, *features[:2])

    frames = tqdm(read_frames(path), total=count, unit=" frames", disable=None, leave=False)
    rows = np.fromiter((measure(*frame) for frame in frames), np.dtype((float, 3)))
    rows = rows[np.unique(rows[:, 0], return_index=True)[1]]  # a container may repeat a time stamp
    return Recording(rows[:, 0], np.repeat(rows[:, None, 1:], 2, axis=1))
