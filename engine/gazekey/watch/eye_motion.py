"""Whether the eyes blinked or moved in the head. A photo's do not, though a film's do."""

from gazekey.common.arrays import Array
from gazekey.common.sample import Sample
from gazekey.vision.eye_picture import eye_change

MIN_CHANGE = 0.01  # as `eye_change` gives it; docs/results.md has real people's and photos' figures


class EyeMotion:
    """Compares one face check's first picture with an earlier check's, and its later ones with that first."""

    def __init__(self, earlier: Array | None) -> None:
        self.moved = False
        self.picture: Array | None = None
        self._earlier = earlier
        self._track: int | None = None

    def see(self, sample: Sample) -> None:
        """The face must have been compared with the enrolment by the first picture, and never lost since."""
        if sample.eye_picture is None or self.moved:
            return
        if self.picture is None and sample.embedding is not None:
            self.picture, self._track, before = sample.eye_picture, sample.track, self._earlier
        else:
            before = self.picture if sample.track == self._track else None
        self.moved = before is not None and eye_change(before, sample.eye_picture) > MIN_CHANGE
