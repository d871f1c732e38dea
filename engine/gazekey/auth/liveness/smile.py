"""The mouth must change its shape, as in a smile. A stiff mask's does not."""

from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.check import Sources
from gazekey.auth.smile_meter import MIN_CHANGE_MM
from gazekey.common.sample import Need, Sample


class SmileCheck:
    """The changed mouth must be in the right face, or lifting a mask would do."""

    name = "smile"
    advice = "No smile was seen. When the dot smiles, smile back broadly, with your mouth in view."

    def __init__(self, sources: Sources) -> None:
        self._meter, self._face = sources.smile, sources.face
        self._answer: Answer | None = None

    def needs(self, time: float) -> Need:
        return Need.FACE if self._meter.share >= 1 and not self._answer else Need.TRACK

    def see(self, sample: Sample) -> None:
        if self._meter.share < 1:
            self._meter.see(sample)
        elif sample.embedding is not None and not self._answer:
            if self._face.matches(sample.embedding, turning=True):
                self._answer = Answer.PASSED
            else:
                self._meter.restart()

    def answer(self) -> Answer | None:
        return self._answer

    def margin(self) -> float | None:
        """Millimetres."""
        return self._meter.change_mm - MIN_CHANGE_MM
