"""The method of Ma et al. as an `ExtraMethod`. The daemon loads it by name, where the setting asks for it."""

import zipfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from gazekey.capture.extra_method import MakeObserver, Stored
from gazekey.common.arrays import Array
from gazekey.common.errors import BadInputError, RefusedError
from gazekey.common.outcome import Status
from gazekey.common.stimulus import Area
from gazekey.ma2018.procedures import CHALLENGE_SECONDS, LESSON_SECONDS, Challenge, Lesson
from gazekey.ma2018.profile import Profile
from gazekey.ma2018.streams import OTHERS, SHIPPED, StreamingObserver, Streams

NOT_ENROLLED = "The setting ma2018 needs a new enrolment. Run: gazekey enroll"
NO_SKLEARN = "Enrolling for ma2018 needs scikit-learn. Install the package that `make deb FULL=yes` builds."


class Ma2018:
    enrolment_seconds = float(LESSON_SECONDS)
    login_seconds = float(CHALLENGE_SECONDS)

    def __init__(self, models: Path | None) -> None:
        self._streams = Streams(models or SHIPPED)
        self._others = read_others(self._streams)
        self.observer: MakeObserver = partial(StreamingObserver, streams=self._streams)

    def enrolment(self, area: Area) -> Lesson:
        if not find_spec("sklearn"):  # said now, and not after the lesson
            raise RefusedError(NO_SKLEARN, Status.INVALID)
        return Lesson(area, self._others, networks=self._streams.digest)

    def require_enrolled(self, stored: Stored) -> list[Profile]:
        """The profiles that were made with these networks."""
        profiles = [
            Profile.from_arrays(parts) for parts in stored if parts["networks"] == self._streams.digest
        ]
        if not profiles:
            raise RefusedError(NOT_ENROLLED, Status.NOT_ENROLLED)
        return profiles

    def challenge(self, area: Area, stored: Stored) -> Challenge:
        return Challenge(area, self.require_enrolled(stored))


def read_others(streams: Streams) -> Array:
    """The strangers against whom a profile is fitted: rendered people x two sittings x features."""
    path = streams.folder / OTHERS
    try:
        with np.load(path) as arrays:
            digest, features = arrays["networks"], arrays["sittings"]
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise BadInputError(f"{path} cannot be loaded: {error}") from error
    if digest != streams.digest:
        raise BadInputError(f"{path} was made with other networks than those beside it.")
    return np.asarray(features, np.float32)
