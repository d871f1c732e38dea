"""The machines that people log in on. docs/simulator.md says which figures are measured and which assumed."""

from dataclasses import dataclass, replace

import numpy as np

from gazekey_sim.video.room_light import ROOM_LUX, SCREEN_NITS, Light
from gazekey_sim.video.webcam_model import WebcamModel

REFRESH_SECONDS = 1 / 60


@dataclass(frozen=True)
class Laptop:
    """A pair is a range, drawn anew for each sitting. The defaults are of a machine without faults."""

    lux: tuple[float, float] = ROOM_LUX  # on the face, where it is used
    nits: tuple[float, float] = SCREEN_NITS
    level: tuple[float, float] = (0.55, 1.05)  # as `Light` has it
    gamut: float = 1.0  # the share of a tint's chroma that the panel gives
    latency_seconds: tuple[float, float] = (0.005, 0.013)  # from the engine to the wait for a refresh
    jitter_seconds: float = 0.0  # each tint is up to this much later
    panel_seconds: float = 0.01  # to go from 10% to 90% of a change
    scan_seconds: float = 0.0  # from the panel's top to its bottom
    backlight_ripple: float = 0.0
    mains_ripple: float = 0.0  # of the room's light
    least_fps: float = 30  # the rate falls this far, to expose for longer
    readout_seconds: float = 0.0  # of the rolling shutter, from the picture's top to its bottom
    adapting_seconds: float = 0.6  # the time constant of exposure and white balance
    webcam: WebcamModel = WebcamModel()  # noqa: RUF009 (it is frozen)

    def lit(self, light: Light, rng: np.random.Generator) -> Light:
        """That room, as bright as where this machine is used, and with this machine's screen and camera."""
        return replace(
            light,
            lux=float(np.exp(rng.uniform(*np.log(self.lux)))),
            screen_nits=rng.uniform(*self.nits),
            level=rng.uniform(*self.level),
            longest_shutter_seconds=1 / self.least_fps,
        )

    def slower(self, seconds: float) -> "Laptop":
        """With a display that takes that much longer, as on a dock or to save the battery."""
        least, most = self.latency_seconds
        return replace(self, latency_seconds=(least + seconds, most + seconds))


IDEAL = Laptop()
GOOD = Laptop(
    nits=(150, 300),
    latency_seconds=(0.02, 0.03),
    jitter_seconds=0.008,
    panel_seconds=0.02,
    scan_seconds=0.016,
    least_fps=24,
    readout_seconds=0.02,
    webcam=WebcamModel(
        settling_seconds=0.2,
        hunting=0.0005,
        colour_noise=0.0015,
        denoising=0.3,
        chroma_blur_pixels=1,
        stamp_jitter_seconds=0.0005,
        transfer_share=1,
    ),
)
TYPICAL = replace(
    GOOD,
    lux=(50, 400),
    nits=(80, 220),
    gamut=0.8,
    latency_seconds=(0.025, 0.05),
    jitter_seconds=0.016,
    panel_seconds=0.03,
    mains_ripple=0.1,
    least_fps=15,
    readout_seconds=0.03,
    adapting_seconds=0.3,
    webcam=replace(
        GOOD.webcam,
        settling_seconds=0.4,
        hunting=0.001,
        denoising=0.5,
        chroma_blur_pixels=2,
        blur_pixels=1,
        noise_levels=4,
        jpeg_quality=80,
        stamp_jitter_seconds=0.002,
        dropped=0.02,
    ),
)
CHEAP = replace(
    TYPICAL,
    lux=(15, 50),
    nits=(50, 120),
    level=(0.45, 0.8),
    gamut=0.7,
    latency_seconds=(0.035, 0.075),
    jitter_seconds=0.025,
    panel_seconds=0.04,
    backlight_ripple=0.8,
    mains_ripple=0.3,
    least_fps=7.5,
    webcam=replace(
        TYPICAL.webcam,
        settling_seconds=0.7,
        hunting=0.002,
        colour_noise=0.002,
        denoising=0.65,
        chroma_blur_pixels=3,
        blur_pixels=1.3,
        noise_levels=6,
        jpeg_quality=70,
        stamp_jitter_seconds=0.004,
        dropped=0.05,
    ),
)
