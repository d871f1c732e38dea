"""A webcam's faults. The fields are the keys of the `webcam` table in scenario and campaign files."""

from dataclasses import dataclass, fields, replace
from typing import Annotated

from gazekey_sim.scenario_file import Between

DELAY = 0.06  # from the exposure to the stamp; the engine is not told of it


@dataclass(frozen=True)
class WebcamModel:
    delay_seconds: Annotated[float, Between(0, 2)] = DELAY
    exposure: Annotated[float, Between(0.05, 8)] = 1.0  # 2 is twice as bright as it should be
    settling_seconds: Annotated[float, Between(0, 10)] = 0.0  # of the exposure, from a black first frame
    shutter_seconds: Annotated[float, Between(0, 0.2)] = 0.0  # smears motion; one frame's time at most
    blur_pixels: Annotated[float, Between(0.1, 10)] = 0.7
    noise_levels: Annotated[float, Between(0, 50)] = 3.0  # of 255, in good light
    jpeg_quality: Annotated[int, Between(1, 100)] = 85
    dropped: Annotated[float, Between(0, 0.9)] = 0.0  # shares of the frames
    repeated: Annotated[float, Between(0, 0.9)] = 0.0
    hunting: Annotated[float, Between(0, 0.1)] = 0.0  # the white balance's random step in each frame
    colour_noise: Annotated[float, Between(0, 0.1)] = 0.0  # of a whole frame's green, as a share
    denoising: Annotated[float, Between(0, 0.95)] = 0.0  # the share of the last frame that still parts keep
    chroma_blur_pixels: Annotated[float, Between(0, 10)] = 0.0
    stamp_jitter_seconds: Annotated[float, Between(0, 0.01)] = 0.0
    # uvcvideo stamps a frame at its first packet. The last comes this share of an interval later.
    transfer_share: Annotated[float, Between(0, 1)] = 0.0

    def over(self, other: "WebcamModel") -> "WebcamModel":
        """The other, with each setting that this one has changed from its default."""
        own = {each.name: getattr(self, each.name) for each in fields(self)}
        return replace(other, **{name: to for name, to in own.items() if to != getattr(WebcamModel, name)})


LAPTOP_WEBCAM = WebcamModel()
