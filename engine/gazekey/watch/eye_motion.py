"""Whether the eyes blinked or moved in the head. A photo's do not, though a film's do."""

from gazekey.common.arrays import Array
from gazekey.common.sample import Sample
from gazekey.vision.eye_picture import eye_change

MIN_CHANGE = 0.01  # as `eye_change` gives it; docs/results.md has real people's and photos' figures


class EyeMotion:
    """Compares a face check's first picture with an earlier check's, and later ones with those before."""

    def __init__(self, earlier: Array | None) -> None:
        self.moved = False
        self.picture: Array | None = None  # the first
        self._before = [] if earlier is None else [earlier]
        self._track: int | None = None

    def see(self, sample: Sample) -> None:
        """The face must have been compared with the enrolment by the first picture, and never lost since."""
        if (picture := sample.eye_picture) is None or self.moved:
            return
        if self.picture is None and sample.embedding is not None:
            self.picture, self._track = picture, sample.track
        if self.picture is None or sample.track != self._track:
            return
        self.moved = any(eye_change(before, picture) > MIN_CHANGE for before in self._before)
        self._before = [self.picture, picture]  # against the latest, a moving head hides a blink least
