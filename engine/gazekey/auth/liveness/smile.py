"""The mouth must change its shape, as in a smile. A stiff mask's does not."""

from gazekey.auth.evidence import Answer
from gazekey.auth.liveness.check import Sources
from gazekey.auth.smile_meter import MIN_CHANGE_MM
from gazekey.common.sample import Need, Sample


class SmileCheck:
    name = "smile"
    advice = "No smile was seen. When the dot smiles, smile back broadly, with your mouth in view."

    def __init__(self, sources: Sources) -> None:
        self._meter = sources.smile

    def needs(self, time: float) -> Need:
        return Need.TRACK

    def see(self, sample: Sample) -> None:
        if self.answer() is None:
            self._meter.see(sample)

    def answer(self) -> Answer | None:
        return Answer.PASSED if self._meter.share >= 1 else None

    def margin(self) -> float | None:
        """Millimetres."""
        return self._meter.change_mm - MIN_CHANGE_MM
